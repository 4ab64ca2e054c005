/// What `agg serve` asks of the server's program, which takes it as JSON in its one argument.
///
/// The server is a program of its own so that its libraries slow no other command's start.
package enum ServerJob: Sendable, Codable {
    package struct Options: Sendable, Codable {
        package struct TLSFiles: Sendable, Codable {
            package let certificate: String
            package let key: String

            package init(certificate: String, key: String) {
                self.certificate = certificate
                self.key = key
            }
        }

        /// The main program's path.
        package let agg: String
        package var host = "127.0.0.1"
        package var port = 8377
        /// The names to answer to, besides `localhost` and addresses.
        package var names: [String] = []
        package var tls: TLSFiles?
        package var opensBrowser = false
        package var isOffline = false
        package var isVerbose = false

        package init(agg: String) { self.agg = agg }
    }

    case serve(Options)
    /// The password comes on stdin.
    case setPassword

    package static let programName = "agg-serve"
    package static let packages = "libmicrohttpd12, libsodium23 and libqrencode4"
}
