/// Takes a successful response's body as it arrives, so that memory never holds it.
///
/// Its methods are called one at a time, on the network's thread. An error from either ends the request.
package protocol BodySink: Sendable {
    /// Called before the first bytes, and so never for an empty body.
    ///
    /// - Parameter headers: Names are in lower case.
    func begin(status: Int, headers: [String: String]) throws

    func receive(_ bytes: [UInt8]) throws
}
