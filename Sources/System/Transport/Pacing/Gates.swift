import Support
import Synchronization

/// Limits the requests under way: for each host out of politeness, and in all to spare descriptors.
final class Gates: Sendable {
    private static let requestsPerHost = 4

    let transfers = Gate(width: DescriptorBudget.current.transfers)
    private let hosts = Mutex<[String: Gate]>([:])

    func gate(for host: String) -> Gate {
        hosts.withLock { hosts in
            let gate = hosts[host] ?? Gate(width: Self.requestsPerHost)
            hosts[host] = gate
            return gate
        }
    }
}
