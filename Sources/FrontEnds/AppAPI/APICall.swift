import AggKit
import GoogleReader
import HTTPServer
import Host
import Model

/// A request from an app, with its parameters.
struct APICall: Sendable {
    private static let mostNamed = 10_000
    /// The label that Read You sends for a feed that is in no folder.
    private static let readYousDefaultGroup = "read_you_app_default_group"

    let request: ServerRequest
    let host: Aggregator
    let bodies: Bodies
    /// Apps put any parameter in either the query or the body.
    private let fields: [Fields]

    init(_ request: ServerRequest, host: Aggregator, bodies: Bodies) {
        self.request = request
        self.host = host
        self.bodies = bodies
        fields = [request.target.query, request.form]
    }

    var isPost: Bool { request.method == "POST" }
    var isFromAgg: Bool { self[NativeItem.parameter] != nil }
    /// Whether the app parses titles as HTML, and so would drop the `<T>` of `Option<T>`. Others show them as they are.
    var readsTitlesAsHTML: Bool { request.headers["user-agent"]?.hasPrefix("ReadYou") == true }

    /// A title as this app must be sent it.
    func title(_ text: String) -> String { readsTitlesAsHTML ? text.escapedForMarkup : text }

    subscript(name: String) -> String? { values(of: name).first }

    func values(of name: String) -> [String] { fields.flatMap { $0.values(of: name) } }

    func required(_ name: String) throws -> String {
        guard let value = self[name]?.nonBlank else { throw AggError(.misuse, "The parameter `\(name)` is missing.") }
        return value
    }

    func number(_ name: String) throws -> Int? {
        guard let text = self[name]?.nonBlank else { return nil }
        // Some apps write seconds with a fraction.
        guard let number = Int(text.cut(at: ".")?.before ?? text) else {
            throw AggError(.misuse, "The parameter `\(name)` is not a number.")
        }
        return number
    }

    /// The items that the parameter `i` names. A malformed id throws, since skipping it would silently lose a mark.
    func refs() throws -> [Ref] {
        let ids = values(of: "i")
        guard ids.count <= Self.mostNamed else {
            throw AggError(.misuse, "At most \(Self.mostNamed) items can be named in one request.")
        }
        return try ids.map { text in
            guard let number = ItemNumber(text.trimmed) else { throw AggError(.misuse, "An item's id is malformed.") }
            return Ref(id: number.value)
        }
    }

    /// The labels that a parameter names.
    func labels(_ name: String) -> [String] {
        let labels = values(of: name).compactMap { if case .label(let label)? = StreamName($0) { label } else { nil } }
        return labels.filter { $0 != Self.readYousDefaultGroup }
    }
}

extension [NumberedFeed] {
    /// The feed with that number or address.
    func named(_ name: String) -> NumberedFeed? {
        first { [String($0.number), $0.feed.key.description, $0.feed.address.description].contains(name) }
    }
}
