/// Where a choice or an address came from, which decides whether it may run a program or read a file.
package enum Origin: String, Sendable {
    /// What becomes of a subscription.
    package enum Admission: Sendable {
        case allowed
        /// It is kept, but not fetched until the user switches it on.
        case switchedOff
        case refused
    }

    /// The person at this machine.
    case user
    /// Someone who reaches a front end over the network.
    case remote
    /// OPML, a backup or another reader's files.
    case imported
    /// What was found in a damaged library.
    case salvaged
    /// Another device's file in the sync folder.
    case synced
    /// A feed's own word that it has moved.
    case publisher

    /// The one rule on local addresses: only the user's own act makes a feed run a program or read a file.
    package func admission(of address: FeedAddress, as key: FeedKey) -> Admission {
        guard address.isLocal || key.address.isLocal else { return .allowed }
        switch self {
        case .user:
            return .allowed
        case .imported, .salvaged:
            // The user switches a feed on by its key, so the key must show what will run.
            return address.key == key ? .switchedOff : .refused
        case .remote, .synced, .publisher:
            return .refused
        }
    }
}
