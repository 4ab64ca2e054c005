import AggKit

/// Headers that may hold a secret under any name, and the one origin that they are for.
package struct PrivateHeaders: Sendable, Hashable, Codable {
    private let origin: String
    package let fields: [String: String]

    /// - Parameter address: Any address on the origin.
    package init(_ fields: [String: String], for address: WebAddress) {
        origin = "\(address.scheme)://\(address.authority)"
        self.fields = fields
    }

    /// Whether `address` is on their origin, or on the same one moved up to https.
    package func apply(to address: WebAddress) -> Bool {
        // A host that has no ASCII form cannot be asked for anything.
        guard let own = try? WebAddress(origin)?.withASCIIHost(), let other = try? address.withASCIIHost() else {
            return false
        }
        return own.sharesSecrets(with: other)
    }

    /// The request with these headers in place of any of its own by their names.
    func added(to request: HTTPRequest) -> HTTPRequest {
        let names = Set(fields.keys.map { $0.lowercased() })
        var request = request
        request.headers = request.headers.filter { !names.contains($0.key.lowercased()) }.merging(fields) { $1 }
        return request
    }
}
