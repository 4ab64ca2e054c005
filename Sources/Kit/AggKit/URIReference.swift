/// The five parts of any URI or relative reference (RFC 3986, section 3).
struct URIReference {
    var scheme: String?
    var authority: String?
    var path = ""
    var query: String?
    var fragment: String?

    var text: String {
        var text = scheme.map { $0 + ":" } ?? ""
        if let authority { text += "//" + authority }
        text += path
        if let query { text += "?" + query }
        if let fragment { text += "#" + fragment }
        return text
    }

    func resolved(against base: URIReference) -> URIReference {
        guard scheme == nil else { return self }
        var result = self
        result.scheme = base.scheme
        if authority == nil {
            result.authority = base.authority
            if path.isEmpty {
                result.path = base.path
                result.query = query ?? base.query
            } else if !path.hasPrefix("/") {
                let folder = base.path.lastIndex(of: "/").map { String(base.path[...$0]) }
                let root = base.authority == nil ? "" : "/"
                result.path = (folder ?? root) + path
            }
        }
        result.path = Self.removingDotSegments(from: result.path)
        return result
    }

    private static func removingDotSegments(from path: String) -> String {
        guard path.utf8.contains(where: { $0 == "." }) else { return path }
        let segments = path.split(separator: "/", omittingEmptySubsequences: false)
        var kept: [Substring] = []
        for segment in segments where segment != "." {
            if segment != ".." {
                kept.append(segment)
            } else if kept.count > 1 {
                kept.removeLast()
            }
        }
        if segments.last == "." || segments.last == ".." { kept.append("") }
        return kept.joined(separator: "/")
    }
}

extension URIReference {
    init(_ text: String) {
        self.init()
        var rest = text
        if let parts = rest.cut(at: "#") {
            rest = parts.before
            fragment = parts.after
        }
        if let parts = rest.cut(at: "?") {
            rest = parts.before
            query = parts.after
        }
        if let parts = rest.cut(at: ":"), Self.isScheme(parts.before) {
            scheme = parts.before
            rest = parts.after
        }
        if let afterSlashes = rest.removingPrefix("//") {
            let parts = afterSlashes.cut(at: "/")
            authority = parts?.before ?? afterSlashes
            rest = parts.map { "/" + $0.after } ?? ""
        }
        path = rest
    }

    private static func isScheme(_ text: String) -> Bool {
        guard text.utf8.first?.isLetter == true else { return false }
        return text.utf8.allSatisfy { $0.isAlphanumeric || $0 == "+" || $0 == "-" || $0 == "." }
    }
}
