import AggKit
import Parsing
import Support

extension Article {
    /// Reads a Markdown document, as GitHub would show it.
    package init(markdown text: String, address: String) throws {
        let (frontMatter, source) = Self.splitFrontMatter(of: text)
        guard let html = Markdown.html(fromDocument: source) else {
            self.init(plainText: text)
            return
        }
        let page = try Document.page(html, charset: "utf-8")
        let content = page.first("body") ?? page
        let headline = content.children.first.flatMap { $0.name == "h1" ? $0 : nil }
        let body = content.innerHTML(base: LinkBase(of: page, at: address)) { $0 == headline }
        let title = headline?.text.singleLine.nonBlank ?? frontMatter["title"]
        self.init(title: title, author: frontMatter["author"], sections: body.nonBlank.map { [$0] } ?? [])
    }

    /// Whether the line could be YAML: a field with a name in lower case, or the rest of one.
    private static func isFrontMatter(_ line: String) -> Bool {
        guard let first = line.first, !" -#".contains(first) else { return true }
        return first.isLowercase && line.cut(at: ":")?.before.contains(" ") == false
    }

    /// Takes off the fields between two lines of `---`, with which the source of a static site's page begins.
    private static func splitFrontMatter(of text: String) -> (fields: [String: String], rest: String) {
        let lines = text.lines
        guard lines.first == "---", let end = lines.dropFirst().firstIndex(of: "---") else { return ([:], text) }
        // The same lines are also horizontal rules, with ordinary text between them.
        guard lines[1..<end].allSatisfy(isFrontMatter) else { return ([:], text) }
        var fields: [String: String] = [:]
        for field in lines[1..<end].compactMap({ $0.cut(at: ":") }) {
            let value = field.after.trimmed
            let isQuoted = value.count > 1 && value.first == value.last && (value.first == "\"" || value.first == "'")
            fields[field.before] = (isQuoted ? String(value.dropFirst().dropLast()) : value).nonBlank
        }
        return (fields, lines[(end + 1)...].joined(separator: "\n"))
    }
}
