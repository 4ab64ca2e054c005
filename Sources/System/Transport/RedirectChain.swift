import AggKit
import Platform
import Support

/// A request on its way through redirects, and what it may still carry.
struct RedirectChain {
    private static let limit = 10

    private var request: HTTPRequest
    /// What to ask for, with its host in ASCII.
    private(set) var address: WebAddress
    private(set) var access: CookieAccess
    /// The end of the unbroken run of permanent redirects at the start.
    private(set) var permanentURL: String?
    /// The host as the user or the redirect spelled it.
    private var writtenHost: String
    private let start: WebAddress
    private let secrets: SiteSecrets?
    private var isPermanent = true
    private var hasLeftOrigin = false
    private var redirects = 0

    init(_ request: HTTPRequest, access: CookieAccess, secrets: SiteSecrets?) throws {
        guard let written = WebAddress(request.url) else {
            throw AggError(.failed, "`\(request.url.redacted)` is not an http or https address.")
        }
        self.request = secrets?.forAnyOrigin.added(to: request) ?? request
        address = try written.withASCIIHost()
        writtenHost = written.host
        self.access = access.visiting(address.host)
        start = address
        self.secrets = secrets
    }

    /// The address as a response reports it: as it was written, but without credentials.
    var url: String { writtenAddress.anonymous.description }

    private var writtenAddress: WebAddress {
        var written = address
        written.host = writtenHost
        return written
    }

    /// The secrets for the next request. None go after a redirect has left the origin, even if it leads back.
    private var applicableSecrets: SiteSecrets? {
        !hasLeftOrigin && secrets?.apply(to: address) == true ? secrets : nil
    }

    /// What to send now, and where to. The address has the password.
    func nextRequest() throws -> (request: HTTPRequest, address: WebAddress) {
        guard let secrets = applicableSecrets else { return (request, address) }
        if secrets.hasSecretHeaders, address.isPlainOnInternet, !secrets.allowsPlainHTTP {
            throw AggError.plainHTTPRefused("header", to: address.host)
        }
        var authenticated = address
        authenticated.credentials = address.credentials ?? secrets.credentials
        return (secrets.added(to: request), authenticated)
    }

    /// The chain as if the site had redirected it to https, if it would take a secret off this machine over http.
    func upgradedToHTTPS() throws -> RedirectChain? {
        // Only port 80 is upgraded, since the https port of a server on any other port is unknown.
        let isUsualHTTP = address.scheme == "http" && address.effectivePort == 80
        guard isUsualHTTP, request.method == .get, secrets?.triesHTTPS != false,
            NetworkZone(host: address.host) != .loopback
        else { return nil }
        var secure = writtenAddress
        secure.scheme = "https"
        secure.port = nil
        var chain = self
        try chain.follow(to: secure.description, status: 308)
        let secrets = chain.applicableSecrets
        let hasPassword = address.credentials != nil || secrets?.credentials != nil
        return hasPassword || secrets?.hasSecretHeaders == true ? chain : nil
    }

    /// Whether `target` leads back to the plain http of the server that was first asked.
    func returnsToHTTP(_ target: String) -> Bool {
        WebAddress(target).map { $0.scheme == "http" && $0.host == writtenHost && address.host == start.host } == true
    }

    mutating func follow(to target: String, status: Int) throws {
        let written = try destination(target)
        var next = try written.withASCIIHost()
        if !repeatsRequest(after: status) { becomeGet() }
        if !address.sharesSecrets(with: next) {
            try leaveOrigin(for: next)
        } else if start.sharesSecrets(with: next) {
            next.credentials = next.credentials ?? start.credentials
        }
        access = access.visiting(next.host)
        address = next
        writtenHost = written.host
        isPermanent = isPermanent && (status == 301 || status == 308)
        if isPermanent { permanentURL = writtenAddress.description }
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

    /// Whether a redirect keeps the method. PUT and DELETE survive 301 and 302, as a GET would silently do nothing.
    private func repeatsRequest(after status: Int) -> Bool {
        switch status {
        case 301, 302: request.method == .put || request.method == .delete
        case 307, 308: true
        default: false
        }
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
        hasLeftOrigin = true
        request.headers = request.headers.filter { SiteSecrets.isHarmless(header: $0.key) }
    }
}
