import AggKit
import FoundationEssentials

/// The one account that each social stand-in has. Its name and password are those of the ``Forum``.
package enum SocialAccount {
    /// The second factor, and the code that an authorisation page shows.
    package static let code = "246810"

    static let time = SampleJSON((Date.now - 7200).iso8601Text)
    static let joined: SampleJSON = "2023-04-01T00:00:00.000Z"

    /// What the people on the sample servers say of themselves, by their names without a domain.
    static let about = [
        Forum.user: "Mends things.", "ivy": "Keeps bees on a roof.", "moss": "Walks the moor.",
        "rye": "Mows by hand.", "oat": "Asks questions.", "kit": "Takes the ferry.",
    ]

    static func displayName(of user: String) -> String { user.prefix(1).uppercased() + user.dropFirst() }

    /// What a fediverse server says of itself, or `nil` for any other request.
    static func nodeInfo(for request: Request, software: String, version: String) throws -> Response? {
        switch request.address.path {
        case "/.well-known/nodeinfo": try .json(["links": [["href": "https://\(request.address.host)/nodeinfo"]]])
        case "/nodeinfo": try .json(["software": ["name": .text(software), "version": .text(version)]])
        default: nil
        }
    }
}
