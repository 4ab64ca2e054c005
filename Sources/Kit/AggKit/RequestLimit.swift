/// How many requests a site allows in a span of time.
public struct RequestLimit: Sendable, Hashable, Codable {
    public var requests: Int
    public var seconds: Double

    public init(requests: Int, seconds: Double) {
        self.requests = requests
        self.seconds = seconds
    }
}
