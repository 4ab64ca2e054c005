import AggKit
import Support

/// What the relative addresses of a page are relative to.
struct LinkBase {
    private let address: String

    /// - Parameter address: Where the page was found, after any redirects.
    init(of page: Element, at address: String) {
        let declared = page.first("base") { $0["href"] != nil }?["href"] ?? ""
        let base = WebAddress(WebAddress.resolve(declared, against: address))?.description ?? address
        self.address = base.withoutCredentials
    }

    /// The value of an attribute, with any address in it made absolute.
    func absolute(_ attribute: Element.Attribute) -> String {
        switch attribute.name {
        case "href", "src", "poster": resolve(attribute.value)
        case "srcset": resolve(candidates: attribute.value)
        default: attribute.value
        }
    }

    private func resolve(_ reference: String) -> String {
        let reference = reference.singleLine
        let staysOnThePage = reference.isEmpty || reference.hasPrefix("#")
        return staysOnThePage ? reference : WebAddress.resolve(reference, against: address)
    }

    /// Commas part the candidates, each an address and perhaps a size, but an address may hold commas too.
    private func resolve(candidates text: String) -> String {
        var candidates: [String] = []
        var rest = text[...]
        while true {
            rest = rest.drop { $0.isWhitespace || $0 == "," }
            let word = rest.prefix { !$0.isWhitespace }
            guard !word.isEmpty else { return candidates.joined(separator: ", ") }
            rest = rest[word.endIndex...]
            if word.hasSuffix(",") {
                candidates.append(resolve(String(word.dropLast())))
            } else {
                let size = rest.prefix { $0 != "," }
                rest = rest[size.endIndex...]
                candidates.append(resolve(String(word)) + size)
            }
        }
    }
}
