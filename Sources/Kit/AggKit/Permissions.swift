/// What a site lets the logged-in user do to one story or comment just now. Readers offer only these.
public struct Permissions: OptionSet, Sendable, Hashable {
    /// Needs a ``DownvoteSource``.
    public static let downvote = Permissions(rawValue: 1 << 0)
    /// Needs a ``FlagSource``.
    public static let flag = Permissions(rawValue: 1 << 1)
    /// Needs an ``EditSource``.
    public static let edit = Permissions(rawValue: 1 << 2)
    /// Needs a ``DeleteSource``.
    public static let delete = Permissions(rawValue: 1 << 3)

    /// The host stores this number, so a permission never changes its bit.
    public let rawValue: Int

    public init(rawValue: Int) { self.rawValue = rawValue }
}

/// The JSON is an array of names. Unknown names, from a later protocol, are ignored.
extension Permissions: Codable {
    private static let byName: [String: Permissions] = [
        "downvote": .downvote, "flag": .flag, "edit": .edit, "delete": .delete,
    ]

    package var names: [String] { Self.byName.filter { contains($0.value) }.keys.sorted() }

    public init(from decoder: any Decoder) throws {
        self.init(try [String](from: decoder).compactMap { Self.byName[$0] })
    }

    public func encode(to encoder: any Encoder) throws { try names.encode(to: encoder) }
}
