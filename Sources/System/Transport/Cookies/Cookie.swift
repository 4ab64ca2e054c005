import AggKit
import FoundationEssentials

/// One line of a Netscape cookie file, the form in which libcurl takes and gives cookies.
package struct Cookie: Sendable, Hashable {
    /// What makes two cookies the same cookie.
    package struct Identity: Sendable, Hashable {
        /// In lower case, without a leading dot.
        package let domain: String
        package let path: String
        package let name: String
    }

    private static let httpOnlyMark = "#HttpOnly_"
    private static let tenYears = 10 * 365 * 86_400

    let line: String
    package let identity: Identity
    package let value: String
    package let isSecure: Bool
    /// Unix seconds, or 0 for a cookie that the site gave no end.
    let expiry: Int
    private let coversSubdomains: Bool

    /// Reads the tab-separated domain, subdomain flag, path, HTTPS flag, expiry, name and value.
    package init?(line: String) {
        let text = line.removingPrefix(Self.httpOnlyMark) ?? line
        let fields = text.split(separator: "\t", omittingEmptySubsequences: false).map(String.init)
        guard !text.hasPrefix("#"), fields.count == 7, let expiry = Int(fields[4]) else { return nil }
        let domain = fields[0].removingPrefix(".") ?? fields[0]
        self.line = line
        self.expiry = expiry
        identity = Identity(domain: domain.lowercased(), path: fields[2], name: fields[5])
        coversSubdomains = fields[1] == "TRUE"
        isSecure = fields[3] == "TRUE"
        value = fields[6]
    }

    /// A lasting HTTPS-only cookie for exactly `host`, or `nil` if the text could not be one.
    init?(name: String, value: String, host: String, now: Date) {
        let isOneWord = (name + value).utf8.allSatisfy { $0 > 0x20 && $0 != ";" }
        guard isOneWord else { return nil }
        let expiry = now.unixTime + Self.tenYears
        self.init(line: "\(Self.httpOnlyMark)\(host)\tFALSE\t/\tTRUE\t\(expiry)\t\(name)\t\(value)")
    }

    func isExpired(at now: Date) -> Bool { expiry != 0 && expiry < now.unixTime }

    package func applies(to host: String) -> Bool {
        host == identity.domain || (coversSubdomains && host.hasSuffix("." + identity.domain))
    }

    /// The same cookie for exactly `host`.
    func narrowed(to host: String) -> Cookie? {
        let mark = line.hasPrefix(Self.httpOnlyMark) ? Self.httpOnlyMark : ""
        let rest = line.split(separator: "\t", omittingEmptySubsequences: false).dropFirst(2)
        return Cookie(line: "\(mark)\(host)\tFALSE\t\(rest.joined(separator: "\t"))")
    }
}
