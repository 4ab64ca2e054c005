import AggKit
import CXML

/// A web page as libxml2's own tree, which is what its XPath engine needs.
package final class XPathPage {
    /// A node of the page, or a computed string.
    package struct Match {
        fileprivate let node: xmlNodePtr?
        /// Keeps the tree that `node` points into alive.
        private let page: XPathPage
        package let text: String

        fileprivate init(node: xmlNodePtr?, page: XPathPage, text: String) {
            self.node = node
            self.page = page
            self.text = text
        }

        /// The match as an element of its own small document, or `nil` if it is text or an attribute.
        package func element() throws -> Element? {
            guard let node, node.pointee.type == XML_ELEMENT_NODE, let buffer = xmlBufferCreate() else { return nil }
            defer { xmlBufferFree(buffer) }
            htmlNodeDump(buffer, page.document, node)
            let name = String(cString: node.pointee.name)
            // The tree has been written out with every tag that it has.
            let root = try Document.html(fragment: String(cString: xmlBufferContent(buffer)), implying: [])
            // The fragment parser wraps what it is given in a div.
            return root.first("div")?.first(name) ?? root
        }
    }

    private let document: htmlDocPtr
    private let context: xmlXPathContextPtr

    package init(_ bytes: [UInt8], charset: String?, implying tags: ImpliedTags = .voidEnds) throws {
        SAX.initialization
        let utf8 = SAX.preparingHTML(TextDecoding.utf8(from: bytes, charset: charset), implying: tags)
        // Our parser refuses a page that is nested too deeply for XPath's recursion.
        _ = try SAX.parseHTML(utf8)
        let parsed = utf8.withUnsafeBytes {
            let start = $0.assumingMemoryBound(to: CChar.self).baseAddress
            return htmlReadMemory(start, Int32($0.count), nil, "UTF-8", SAX.htmlOptions)
        }
        guard let parsed, let context = xmlXPathNewContext(parsed) else {
            xmlFreeDoc(parsed)
            throw AggError(.unreadable, "The page is empty.", remedy: "Check the address.")
        }
        context.pointee.error = { _, _ in }
        document = parsed
        self.context = context
    }

    deinit {
        xmlXPathFreeContext(context)
        xmlFreeDoc(document)
    }

    /// What `expression` finds, starting from `scope` or the top of the page.
    package func matches(_ expression: String, in scope: Match? = nil) throws -> [Match] {
        context.pointee.node = scope?.node ?? UnsafeMutableRawPointer(document).assumingMemoryBound(to: xmlNode.self)
        guard let result = xmlXPathEval(expression, context) else {
            throw AggError(
                .misuse, "`\(expression)` is not valid XPath 1.0.", remedy: "Expressions look like `//article/h2/a`.")
        }
        defer { xmlXPathFreeObject(result) }
        guard result.pointee.type == XPATH_NODESET else {
            return [Match(node: nil, page: self, text: Self.take(xmlXPathCastToString(result)))]
        }
        guard let set = result.pointee.nodesetval?.pointee else { return [] }
        return UnsafeBufferPointer(start: set.nodeTab, count: Int(set.nodeNr)).map { node in
            let isElement = node?.pointee.type == XML_ELEMENT_NODE
            return Match(node: isElement ? node : nil, page: self, text: Self.take(xmlXPathCastNodeToString(node)))
        }
    }

    private static func take(_ string: UnsafeMutablePointer<xmlChar>?) -> String {
        defer { agg_xml_free(string) }
        return string.map { String(cString: $0) } ?? ""
    }
}
