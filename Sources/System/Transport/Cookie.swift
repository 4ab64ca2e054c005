import AggKit
import FoundationEssentials

/// One line of a Netscape cookie file, the form in which libcurl takes and gives cookies.
struct Cookie: Sendable, Hashable {
    /// What makes two cookies the same cookie.
    struct Identity: Hashable {
        let domain: String
        let path: String
        let name: String
    }

    let line: String
    let identity: Identity
    let value: String
    private let coversSubdomains: Bool
    /// Unix seconds, or 0 for a cookie that the site gave no end.
    private let expiry: Int

    init?(line: String) {
        let fields = (line.removingPrefix("#HttpOnly_") ?? line)
            .split(separator: "\t", omittingEmptySubsequences: false).map(String.init)
        guard fields.count == 7, !fields[0].hasPrefix("#"), let expiry = Int(fields[4]) else { return nil }
        self.line = line
        self.expiry = expiry
        identity = Identity(domain: fields[0].removingPrefix(".") ?? fields[0], path: fields[2], name: fields[5])
        coversSubdomains = fields[1] == "TRUE"
        value = fields[6]
    }

    /// A lasting HTTPS-only cookie for exactly `host`, or `nil` if the text could not be one.
    init?(name: String, value: String, host: String) {
        guard (name + value).utf8.allSatisfy({ $0 > 0x20 && $0 != ";" }) else { return nil }
        let expiry = Date.now.unixTime + 10 * 365 * 86_400
        self.init(line: "#HttpOnly_\(host)\tFALSE\t/\tTRUE\t\(expiry)\t\(name)\t\(value)")
    }

    var isExpired: Bool { expiry != 0 && expiry < Date.now.unixTime }

    func applies(to host: String) -> Bool {
        host == identity.domain || (coversSubdomains && host.hasSuffix("." + identity.domain))
    }
}
