import AggKit

package struct ServerResponse: Sendable {
    package enum Status: UInt32, Sendable {
        case ok = 200
        case seeOther = 303
        case temporaryRedirect = 307
        case badRequest = 400
        case unauthorized = 401
        case forbidden = 403
        case notFound = 404
        case methodNotAllowed = 405
        case conflict = 409
        case tooLarge = 413
        case misdirected = 421
        case tooManyRequests = 429
        case failed = 500
        case badGateway = 502
    }

    package var status: Status
    package var headers: [String: String]
    /// The values of the `Set-Cookie` headers.
    package var cookies: [String] = []
    package var body: [UInt8]

    package init(_ body: [UInt8], type: String, status: Status = .ok) {
        self.status = status
        self.body = body
        headers = ["Content-Type": type]
    }

    package init(text: String, type: String = "text/plain", status: Status = .ok) {
        self.init(Array(text.utf8), type: type + "; charset=utf-8", status: status)
    }

    package init(json value: some Encodable) throws { self.init(text: try value.jsonText(), type: "application/json") }
}

/// What a ``Server`` serves.
package protocol RequestHandler: Sendable {
    /// How many bytes of body to take. It is asked before any is read, and must not wait.
    func bodyLimit(for request: ServerRequest) -> Int

    func respond(to request: ServerRequest) async -> ServerResponse
}
