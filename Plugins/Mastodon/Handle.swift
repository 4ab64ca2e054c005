import PluginKit

/// Names an account anywhere in the fediverse, as `user@domain`.
struct Handle: CustomStringConvertible {
    let user, domain: String

    var description: String { "\(user)@\(domain)" }

    /// Reads an author's name, `@user@domain` or the address of a profile.
    ///
    /// - Parameter home: The server of a name without a domain.
    init(_ text: String, home: String?) throws {
        // A boost's author is `HANDLE (boosted by HANDLE)`.
        var name = text.firstRange(of: " (boosted by ").map { String(text[..<$0.lowerBound]) } ?? text
        var server = home
        if name.contains("/"), let page = WebAddress(pasted: name) {
            let path = page.segments
            name = path.first { $0.hasPrefix("@") } ?? (path.first == "users" ? path.dropFirst().first : nil) ?? ""
            server = page.authority
        }
        name = name.removingPrefix("@") ?? name
        let parts = name.cut(at: "@")
        user = parts?.before ?? name
        domain = (parts?.after ?? server ?? "").lowercased()

        let isName = !user.isEmpty && user.allSatisfy { $0.isLetter || $0.isNumber || "_.-".contains($0) }
        guard isName, WebAddress("https://" + domain)?.authority == domain else {
            throw AggError(
                .misuse, "`\(text)` is not a whole Mastodon handle.", remedy: "Give it as in @ann@mastodon.social.")
        }
    }
}
