import AggKit

/// A way of asking again that suits a server which the usual way did not.
struct Accommodations: Sendable {
    /// Basic goes first, unasked, because some servers hide a private feed instead of sending a challenge.
    var usesDigest = false
    /// For a server whose `Content-Encoding` does not describe its body, such as one that puts a charset there.
    var refusesCompression = false
}

/// libcurl could not decode a body by its `Content-Encoding`.
struct UndecodableBody: Error {
    let failure: AggError
}

extension HTTPResponse {
    var asksForDigest: Bool {
        guard status == 401, let challenges = headers["www-authenticate"] else { return false }
        return challenges.lowercased().split(separator: ",").contains { String($0).trimmed.hasPrefix("digest ") }
    }

    var isStillGzipped: Bool { headers["content-encoding"] != nil && body.starts(with: [0x1F, 0x8B]) }
}
