import AggKit
import Support

/// What the relative addresses of a page or a post are relative to.
package struct LinkBase {
    /// Where scripts that load a picture late keep its address.
    package static let lazyAttributes = ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-cfsrc"]
    package static let lazySourceSetAttributes = ["data-srcset", "data-lazy-srcset", "data-original-set"]
    package static let sourceSetAttributes = lazySourceSetAttributes + ["srcset"]
    private static let addressAttributes = Set(["href", "src", "poster", "data"] + lazyAttributes)
    /// The longest address. Servers refuse more, and a base is copied into every link.
    private static let longestAddress = 8192

    package let address: String?

    /// - Parameter address: Where the page was found, after any redirects. Its `<base>` overrules that.
    package init(of page: Element, at address: String?) {
        let declared = page.first("base") { $0.has("href") }?["href"]
        let candidates = [declared.map { WebAddress.resolve($0, against: address) }, address]
        let usable = candidates.compactMap { $0 }.filter { $0.utf8.count <= Self.longestAddress }
        self.address = usable.lazy.compactMap { WebAddress($0) }.first?.description.withoutCredentials
    }

    package func resolve(_ reference: String) -> String { WebAddress.resolve(reference, against: address) }

    /// Where a link leads, unless that is within the text or unsafe to open.
    package func link(_ reference: String?) -> String? {
        guard let reference = reference.map(Self.unbroken)?.nonBlank, !reference.hasPrefix("#") else { return nil }
        guard reference.utf8.count <= Self.longestAddress else { return nil }
        let link = address == nil && reference.hasPrefix("//") ? "https:" + reference : resolve(reference)
        return WebAddress(link) != nil || link.hasPrefix("mailto:") ? link : nil
    }

    /// As ``link(_:)``, for what must be on the web.
    package func webAddress(_ reference: String?) -> String? {
        link(reference).flatMap { $0.hasPrefix("mailto:") ? nil : $0 }
    }

    /// The value of an attribute, with any address in it made absolute.
    func absolute(_ attribute: Element.Attribute) -> String {
        if Self.addressAttributes.contains(attribute.name) { return absolute(attribute.value) }
        guard Self.sourceSetAttributes.contains(attribute.name) else { return attribute.value }
        let candidates = SourceSet(attribute.value).candidates.map { "\(absolute($0.address)) \($0.size)".trimmed }
        return candidates.joined(separator: ", ")
    }

    private func absolute(_ reference: String) -> String {
        guard !DataURL.hasScheme(reference) else { return reference }
        let reference = Self.unbroken(reference)
        let staysOnThePage = reference.isEmpty || reference.hasPrefix("#")
        return staysOnThePage ? reference : resolve(reference)
    }

    /// The address without tabs and line breaks, which a browser also drops.
    private static func unbroken(_ reference: String) -> String {
        String(decoding: reference.utf8.filter { $0 != "\t" && $0 != "\n" && $0 != "\r" }, as: UTF8.self).singleLine
    }
}
