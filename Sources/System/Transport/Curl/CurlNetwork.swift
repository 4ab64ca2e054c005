import AggKit
import Platform

/// The real network, through libcurl, which is loaded by the first request.
package struct CurlNetwork: Network {
    /// `nil` leaves the choice to libcurl, which reads `https_proxy` and its kin.
    let proxy: String?
    /// The file of trusted authorities, or `nil` for the system's.
    let trustedRoots: String?

    /// Takes the proxy and the trusted authorities from the environment.
    package init() {
        proxy = nil
        // Only the curl program reads these variables; the library does not.
        trustedRoots = Environment["CURL_CA_BUNDLE"] ?? Environment["SSL_CERT_FILE"]
    }

    /// Sends every request through `proxy`, whatever the environment says. An empty one means none.
    package init(proxy: String, trustedRoots: Path? = nil) {
        self.proxy = proxy
        self.trustedRoots = trustedRoots?.description
    }

    package func perform(_ exchange: Exchange) async throws -> Exchange.Result {
        try await Engine.serving(exchange.address.host).perform(exchange, on: self)
    }
}
