import AggKit
import Support

/// A request on its way through redirects, and what it may still carry.
struct RedirectChain {
    private static let limit = 10
    /// Any other header may hold a token, whatever it is called.
    private static let harmlessHeaders: Set = [
        "accept", "accept-charset", "accept-encoding", "accept-language", "cache-control", "if-match",
        "if-modified-since", "if-none-match", "if-range", "if-unmodified-since", "pragma", "range", "user-agent",
    ]

    private(set) var request: HTTPRequest
    private(set) var address: WebAddress
    private(set) var access: CookieAccess
    /// The end of the unbroken run of permanent redirects at the start.
    private(set) var permanentURL: String?
    private let start: WebAddress
    private var isPermanent = true
    private var redirects = 0

    init(_ request: HTTPRequest, access: CookieAccess) throws {
        guard let address = WebAddress(request.url) else {
            throw AggError(.failed, "`\(request.url.redacted)` is not an http or https address.")
        }
        self.request = request
        self.address = address
        self.access = access.visiting(address.host)
        start = address
    }

    mutating func follow(to target: String, status: Int) throws {
        var next = try destination(target)
        let repeatsRequest = status == 307 || status == 308
        if !repeatsRequest { becomeGet() }
        if !address.sharesSecrets(with: next) {
            try leaveOrigin(for: next)
        } else if start.sharesSecrets(with: next) {
            next.credentials = next.credentials ?? start.credentials
        }
        isPermanent = isPermanent && (status == 301 || status == 308)
        if isPermanent { permanentURL = next.description }
        access = access.visiting(next.host)
        address = next
        redirects += 1
    }

    private func destination(_ target: String) throws -> WebAddress {
        guard redirects < Self.limit else {
            throw AggError(
                .failed, "\(start.host) redirected more than \(Self.limit) times.",
                remedy: "Open the address in a browser to see where it leads.")
        }
        guard let next = WebAddress(target) else {
            throw AggError(
                .failed, "\(address.host) redirected to an address that is not on the web.",
                remedy: "Only http and https are followed; check the address.")
        }
        return next
    }

    private mutating func becomeGet() {
        request.method = .get
        request.body = []
        request.headers = request.headers.filter { !$0.key.lowercased().hasPrefix("content-") }
    }

    private mutating func leaveOrigin(for next: WebAddress) throws {
        guard request.body.isEmpty else {
            throw AggError(
                .failed,
                "\(address.host) redirected to \(next.scheme)://\(next.authority), and the request's data was not sent "
                    + "there, since it may hold a secret.",
                remedy: "If the site has moved, use its new address.")
        }
        request.headers = request.headers.filter { Self.harmlessHeaders.contains($0.key.lowercased()) }
    }
}

extension WebAddress {
    /// Whether `other` is the same origin, or the same one moved up to https.
    fileprivate func sharesSecrets(with other: WebAddress) -> Bool {
        let isDowngrade = scheme == "https" && other.scheme == "http"
        let isSamePort = unusualPort == other.unusualPort
        return host == other.host && isSamePort && !isDowngrade
    }

    private var unusualPort: Int? {
        let usual = scheme == "https" ? 443 : 80
        return port == usual ? nil : port
    }
}
