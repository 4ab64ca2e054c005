import AggKit
import Parsing

/// A page that only sends the browser on. Static hosts leave one at a moved post's address, as they cannot send a 301.
package enum PageRedirect {
    /// A page that waits longer is meant to be read first.
    private static let longestDelay = 10.0
    /// A page with more text has content of its own, and its refresh is for browsers without scripts.
    private static let longestText = 600

    /// Where the page's `<meta http-equiv=refresh>` leads, if the page is there for nothing else.
    package static func target(of page: Element, at address: String) -> String? {
        let meta = page.first("meta") { $0["http-equiv"]?.lowercased() == "refresh" }
        guard let content = meta?["content"], let parts = content.cut(at: ";") ?? content.cut(at: ",") else {
            return nil
        }
        guard let delay = Double(parts.before.trimmed), delay <= longestDelay else { return nil }
        guard page.visibleText().count <= longestText else { return nil }

        let assignment = parts.after.cut(at: "=").flatMap { $0.before.trimmed.lowercased() == "url" ? $0.after : nil }
        let reference = (assignment ?? parts.after).trimmed
        let isQuoted = reference.first == "'" || reference.first == "\""
        let unquoted = isQuoted ? String(reference.dropFirst().prefix { $0 != reference.first }) : reference
        return LinkBase(of: page, at: address).webAddress(unquoted).flatMap { $0 == address ? nil : $0 }
    }
}
