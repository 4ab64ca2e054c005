import AggKit

/// An element of a ``Document``.
package struct Element: Sendable, Hashable {
    package struct Attribute: Sendable {
        package let name: String
        package let value: String
    }

    /// One step of ``Element/walk(_:)``.
    package enum Event {
        case open(Element)
        case text(ArraySlice<UInt8>)
        case close(Element)
    }

    let document: Document
    /// Its position among all the document's elements, in document order.
    package let index: Int

    package static func == (left: Element, right: Element) -> Bool {
        left.index == right.index && left.document === right.document
    }

    package func hash(into hasher: inout Hasher) { hasher.combine(index) }

    /// The local name. HTML names are in lower case.
    package var name: String { document.nodes[index].name }

    /// The namespace's URI; for a prefix that was never declared, the prefix; otherwise empty.
    package var namespace: String { document.nodes[index].namespace }

    /// Whether the element's end was in the input, as it is not when a download was cut off.
    package var isComplete: Bool { end < document.nodes.count || document.nodes.last?.name != XMLRepair.cutMarker }

    /// Whether it is the `tbody` that a browser puts around rows which the page writes directly in their `table`.
    package var isImpliedTableBody: Bool { document.nodes[index].isImpliedTableBody }

    /// The index after its last descendant.
    package var end: Int { document.nodes[index].end }

    // MARK: Attributes

    /// The value of an attribute, named with its prefix if it has one.
    package subscript(attribute: String) -> String? { bytes(of: attribute).map { String(decoding: $0, as: UTF8.self) } }

    package var attributes: [Attribute] {
        document.attributes[document.nodes[index].attributes].map {
            Attribute(name: $0.name, value: String(decoding: document.attributeValues[$0.value], as: UTF8.self))
        }
    }

    package func has(_ attribute: String) -> Bool { bytes(of: attribute) != nil }

    package func hasClass(_ name: String) -> Bool {
        guard var rest = bytes(of: "class") else { return false }
        while !rest.isEmpty {
            let word = rest.prefix { !$0.isSpace }
            if word.count == name.utf8.count, word.elementsEqual(name.utf8) { return true }
            rest = rest.dropFirst(word.count + 1)
        }
        return false
    }

    private func bytes(of attribute: String) -> ArraySlice<UInt8>? {
        for position in document.nodes[index].attributes where document.attributes[position].name == attribute {
            return document.attributeValues[document.attributes[position].value]
        }
        return nil
    }

    // MARK: Relatives

    package var parent: Element? { index == 0 ? nil : element(at: document.nodes[index].parent) }

    /// The parent, its parent and so on.
    package var ancestors: some Sequence<Element> { sequence(first: self, next: \.parent).dropFirst() }

    package var children: [Element] {
        var children: [Element] = []
        var position = index + 1
        while position < end {
            children.append(element(at: position))
            position = document.nodes[position].end
        }
        return children
    }

    package var nextSibling: Element? { parent.flatMap { end < $0.end ? element(at: end) : nil } }

    /// The next sibling, the sibling after it and so on.
    package var laterSiblings: some Sequence<Element> { sequence(first: self, next: \.nextSibling).dropFirst() }

    package var hasChildren: Bool { end > index + 1 }

    /// Every element inside this one, in document order.
    package var descendants: some Collection<Element> { (index + 1..<end).lazy.map(element(at:)) }

    /// The first descendant called `name` that satisfies `isWanted`.
    package func first(_ name: String, where isWanted: (Element) -> Bool = { _ in true }) -> Element? {
        (index + 1..<end).first { document.nodes[$0].name == name && isWanted(element(at: $0)) }.map(element(at:))
    }

    package func first(withClass name: String) -> Element? {
        (index + 1..<end).first { element(at: $0).hasClass(name) }.map(element(at:))
    }

    /// Every descendant called `name`.
    package func all(_ name: String) -> [Element] {
        (index + 1..<end).filter { document.nodes[$0].name == name }.map(element(at:))
    }

    package func element(at index: Int) -> Element { Element(document: document, index: index) }

    // MARK: Content

    /// All the text inside the element, with white space as it was.
    package var text: String { String(decoding: textBytes, as: UTF8.self) }

    /// The text that lies directly in the element, without its children's.
    package var ownText: String {
        var bytes: [UInt8] = []
        walk { event in
            if case .text(let text) = event { bytes += text }
            return false
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Whether the element holds neither text nor other elements.
    package var isBlank: Bool { !hasChildren && textBytes.allSatisfy(\.isSpace) }

    package var textBytes: ArraySlice<UInt8> { document.text[textRange] }

    /// Where the element's text lies in the text of the whole document, in bytes.
    package var textRange: Range<Int> { document.nodes[index].textStart..<document.nodes[index].textEnd }

    /// A stretch of the whole document's text, such as that between two elements.
    package func documentText(in range: Range<Int>) -> String { String(decoding: document.text[range], as: UTF8.self) }

    /// Visits the element's content in order. Returning `false` for an opening skips that element, closing and all.
    package func walk(_ visit: (Event) -> Bool) {
        let nodes = document.nodes
        var open = [index]
        var next = index + 1
        var textPosition = nodes[index].textStart
        while let current = open.last {
            let opensChild = next < nodes[current].end
            let textEnd = opensChild ? nodes[next].textStart : nodes[current].textEnd
            if textEnd > textPosition { _ = visit(.text(document.text[textPosition..<textEnd])) }
            textPosition = textEnd
            if !opensChild {
                open.removeLast()
                if current != index { _ = visit(.close(element(at: current))) }
            } else if visit(.open(element(at: next))) {
                open.append(next)
                next += 1
            } else {
                textPosition = nodes[next].textEnd
                next = nodes[next].end
            }
        }
    }

    /// The element's content as HTML, without the descendants that `isOmitted` picks. An `svg` is whole or absent.
    ///
    /// - Parameter base: If given, addresses are made absolute against it.
    /// - Parameter wrapperName: For a descendant, the name of a further element to put around it, if any.
    package func innerHTML(
        base: LinkBase? = nil, omitting isOmitted: (Element) -> Bool = { _ in false },
        wrapping wrapperName: (Element) -> String? = { _ in nil }
    ) -> String {
        var html = ""
        var endOfDrawing = 0
        walk { event in
            switch event {
            case .text(let bytes): html += String(decoding: bytes, as: UTF8.self).escapedForMarkup
            case .open(let element):
                if element.index >= endOfDrawing, isOmitted(element) { return false }
                if element.name == "svg" { endOfDrawing = max(endOfDrawing, element.end) }
                if let wrapper = wrapperName(element) { html += "<\(wrapper)>" }
                html += element.startTag(base: base)
            case .close(let element):
                html += element.endTag
                if let wrapper = wrapperName(element) { html += "</\(wrapper)>" }
            }
            return true
        }
        return html
    }

    package var outerHTML: String { startTag(base: nil) + innerHTML() + endTag }

    private func startTag(base: LinkBase?) -> String {
        var tag = "<" + name
        for attribute in attributes {
            let value = base?.absolute(attribute) ?? attribute.value
            tag += " \(attribute.name)=\"\(value.escapedForMarkup)\""
        }
        return tag + ">"
    }

    // Other void elements keep an end tag, which browsers ignore, because stored ids are hashed from this text.
    private var endTag: String { ["br", "img", "hr"].contains(name) ? "" : "</\(name)>" }
}
