import AggKit
import Parsing
import Support

/// One of the site's ordinary pages, and the landmarks that they all share.
///
/// Parts are found by id, class or link target, never by position: the site adds and removes rows and links.
struct SitePage {
    let url: String
    let root: Element

    init(_ response: HTTPResponse) throws {
        url = response.url
        root = try Document.html(response.body, charset: "utf-8")
        guard root.descendants.contains(where: { $0["id"] == "hnmain" }) else {
            throw Self.error(for: root)
        }
    }

    /// The error for a page that the site sent in place of the one asked for.
    private static func error(for root: Element) -> AggError {
        if asksForLogin(root) { return .notLoggedIn }
        let words = root.text.singleLine
        guard words.contains("anti-procrastination") else { return .unknownMarkup("it is not one of its pages") }
        let minutes = words.firstRange(of: "again in ").flatMap { String(words[$0.upperBound...]).leadingNumber }
        let wait = minutes.map { "Wait \($0.counting("minute"))" } ?? "Wait"
        return AggError(
            .throttled, "Hacker News is keeping you away, as the `noprocrast` setting of your profile asks.",
            remedy: wait + ", and then turn the setting off if you do not want it.")
    }

    /// Whether `root` is a login form. Its action varies with what was attempted, so the field is the only sign.
    static func asksForLogin(_ root: Element) -> Bool { root.first("input") { $0["name"] == "acct" } != nil }

    /// The logged-in user's name.
    var viewer: String? { header.first("a") { $0["id"] == "me" }?.text.singleLine }

    var logoutLink: String? { header.first("a") { $0["id"] == "logout" }?["href"] }

    /// The address of the next page.
    var moreLink: String? {
        root.first("a") { $0.hasClass("morelink") }?["href"].map { WebAddress.resolve($0, against: url) }
    }

    /// The rows of stories, comments and poll options.
    var rows: [Element] { root.all("tr").filter { $0.hasClass("athing") } }

    private var header: Element { root.first(withClass: "pagetop")?.ancestors.first { $0.name == "tr" } ?? root }
}
