import AggKit
import Support

/// Turns an HTML tree into the blocks of a ``RichText``.
struct RichTextBuilder {
    private enum Role {
        case hidden, block, heading, preformatted, quote, list, listItem, cell
        case emphasis, strong, code, link, image, lineBreak, rule

        init?(_ name: String) {
            switch name {
            case "p", "div": self = .block
            case "a": self = .link
            case "i", "em", "cite": self = .emphasis
            case "b", "strong": self = .strong
            case "code", "kbd", "samp", "tt": self = .code
            case "br": self = .lineBreak
            case "img", "iframe", "video", "audio": self = .image
            case "pre": self = .preformatted
            case "blockquote": self = .quote
            case "ul", "ol": self = .list
            case "li": self = .listItem
            case "td", "th": self = .cell
            case "hr": self = .rule
            case "h1", "h2", "h3", "h4", "h5", "h6": self = .heading
            case "script", "style", "head", "template", "svg", "select", "textarea": self = .hidden
            case "section", "article", "header", "footer", "aside", "main", "figure", "figcaption", "table", "tr",
                "dl", "dt", "dd", "details", "summary", "address", "center", "caption", "form", "nav":
                self = .block
            default: return nil
            }
        }
    }

    private let base: String?
    private var blocks: [RichText.Block] = []
    private var spans: [RichText.Span] = []
    private var pending: [UInt8] = []
    /// The look of the text now being read, on top of the looks that closing tags will bring back.
    private var look = RichText.Span(text: "")
    private var outerLooks: [RichText.Span] = []
    /// For each open list, the number of its last item, or `nil` if it has bullets.
    private var lists: [Int?] = []
    private var marker: String?
    private var quoteDepth = 0
    private var preformattedDepth = 0
    private var headingDepth = 0
    private var followsSpace = true

    static func blocks(of root: Element, base: String?) -> [RichText.Block] {
        var builder = RichTextBuilder(base: base)
        root.walk { event in
            switch event {
            case .text(let bytes): builder.append(bytes)
            case .open(let element): return builder.open(element)
            case .close(let element): builder.close(element)
            }
            return true
        }
        builder.endBlock()
        return builder.blocks
    }

    private mutating func open(_ element: Element) -> Bool {
        guard let role = Role(element.name) else { return true }
        switch role {
        case .hidden: return false
        case .emphasis: restyle { $0.isEmphasized = true }
        case .strong: restyle { $0.isStrong = true }
        case .code: restyle { $0.isCode = true }
        case .link: restyle { [link = link(element["href"])] in $0.link = link }
        case .image: appendImage(element)
        case .lineBreak: breakLine()
        case .cell: append(" "[...].utf8)
        case .block, .heading, .preformatted, .quote, .list, .listItem, .rule: openBlock(element, role: role)
        }
        return true
    }

    private mutating func openBlock(_ element: Element, role: Role) {
        endBlock()
        nest(role, by: 1)
        switch role {
        case .rule: blocks.append(RichText.Block(kind: .rule))
        case .list: lists.append(element.name == "ol" ? Int(element["start"].flatMap { Int32($0) } ?? 1) - 1 : nil)
        case .listItem:
            guard let number = lists.last ?? nil else {
                marker = "•"
                return
            }
            lists[lists.count - 1] = number + 1
            marker = "\(number + 1)."
        default: break
        }
    }

    private mutating func close(_ element: Element) {
        guard let role = Role(element.name) else { return }
        switch role {
        case .emphasis, .strong, .code, .link:
            endSpan()
            look = outerLooks.popLast() ?? look
        case .block, .heading, .preformatted, .quote, .list, .listItem:
            endBlock()
            nest(role, by: -1)
            if role == .list { lists.removeLast() }
            if role == .listItem { marker = nil }
        case .hidden, .image, .lineBreak, .rule, .cell: break
        }
    }

    private mutating func nest(_ role: Role, by step: Int) {
        if role == .quote { quoteDepth += step }
        if role == .heading { headingDepth += step }
        if role == .preformatted { preformattedDepth += step }
    }

    private mutating func restyle(_ change: (inout RichText.Span) -> Void) {
        endSpan()
        outerLooks.append(look)
        change(&look)
    }

    private mutating func append(_ bytes: some Collection<UInt8>) {
        for byte in bytes {
            if preformattedDepth > 0, byte.isSpace {
                if byte == "\t" { pending += "    ".utf8 } else if byte == "\n" || byte == " " { pending.append(byte) }
            } else if byte.isSpace {
                if !followsSpace { pending.append(0x20) }
                followsSpace = true
            } else if byte >= 0x20, byte != 0x7F {
                pending.append(byte)
                followsSpace = false
            }
        }
    }

    private mutating func breakLine() {
        // Two breaks in a row are how many pages end a paragraph.
        if preformattedDepth == 0, pending.last == 0x0A { return endBlock() }
        if preformattedDepth == 0, pending.last == 0x20 { pending.removeLast() }
        if !pending.isEmpty || !spans.isEmpty { pending.append(0x0A) }
        followsSpace = true
    }

    private mutating func appendImage(_ element: Element) {
        // One-pixel images only track readers.
        guard element["width"] != "1", let link = link(element["src"]) else { return }
        endSpan()
        let description = (element["alt"] ?? element["title"])?.singleLine.nonBlank
        let kind =
            switch element.name {
            case "img": "image"
            case "iframe": "embedded page"
            default: element.name
            }
        spans.append(RichText.Span(text: description.map { "\(kind): \($0)" } ?? kind, isImage: true, link: link))
        followsSpace = false
    }

    private func link(_ reference: String?) -> String? {
        guard let reference = reference?.singleLine.nonBlank, !reference.hasPrefix("#") else { return nil }
        let link = WebAddress.resolve(reference, against: base)
        return WebAddress(link) != nil || link.hasPrefix("mailto:") ? link : nil
    }

    private mutating func endSpan() {
        guard !pending.isEmpty else { return }
        var span = look
        span.text = String(decoding: pending, as: UTF8.self)
        if pending.contains(where: { $0 == 0xC2 || $0 == 0xE2 }) {
            span.text.unicodeScalars.removeAll { $0 != "\n" && $0.isControl }
        }
        // Sites shorten a long address in its link's text.
        if let link = span.link, span.text.hasSuffix("..."), link.hasPrefix(span.text.dropLast(3)) { span.text = link }
        spans.append(span)
        pending.removeAll(keepingCapacity: true)
    }

    private mutating func endBlock() {
        while pending.last?.isSpace == true { pending.removeLast() }
        if spans.isEmpty, pending.first == 0x0A { pending = Array(pending.drop { $0 == "\n" }) }
        endSpan()
        defer {
            spans = []
            followsSpace = true
        }
        guard spans.contains(where: { $0.text.unicodeScalars.contains { !$0.properties.isWhitespace } }) else { return }
        var block = RichText.Block(spans: spans, quoteDepth: quoteDepth, listDepth: lists.count, marker: marker)
        if preformattedDepth > 0 {
            block.kind = .code
        } else if headingDepth > 0 {
            block.kind = .heading
        }
        if block.kind == .paragraph, !spans[0].isCode, spans[0].text.utf8.first == 0x3E {
            // Where there is no markup for quoting, people begin the paragraph with ">".
            let lead = spans[0].text.prefix { $0 == ">" || $0 == " " }
            block.quoteDepth += lead.count { $0 == ">" }
            block.spans[0].text.removeFirst(lead.count)
        }
        blocks.append(block)
        marker = nil
    }
}
