import AggKit
import Platform
import Support

/// What a request may be sent to besides the internet, so that a stranger's address cannot lead behind a firewall.
package struct Reach: Sendable, Hashable {
    package static let internetOnly = Reach()

    /// Hosts, on any port, and hosts with their ports.
    private var trusted: Set<String> = []
    private var zones: Set<NetworkZone> = [.internet]

    private init() {}

    /// For what a feed at `home` names: the feed's own server, and the zone that its address says it is in.
    package init(home: WebAddress) {
        let ascii = (try? home.withASCIIHost()) ?? home
        trusted = [Self.endpoint(of: ascii)]
        switch NetworkZone(host: home.host) {
        case .loopback: zones.formUnion([.loopback, .privateNetwork])
        case .privateNetwork: zones.insert(.privateNetwork)
        case .internet, .reserved: break
        }
    }

    /// The same, and `hosts` wherever they are.
    package func trusting(_ hosts: some Sequence<String>) -> Reach {
        var wider = self
        wider.trusted.formUnion(hosts)
        return wider
    }

    /// - Parameter zone: Where the address turned out to lead. Without one, what the address says is judged.
    package func allows(_ address: WebAddress, in zone: NetworkZone? = nil) -> Bool {
        let isTrusted = trusted.contains(address.host) || trusted.contains(Self.endpoint(of: address))
        return isTrusted || zones.contains(zone ?? NetworkZone(host: address.host))
    }

    private static func endpoint(of address: WebAddress) -> String { "\(address.host):\(address.effectivePort)" }
}

extension AggError {
    static func outOfReach(_ host: String) -> AggError {
        AggError(
            .failed, "\(host) is on this machine or a private network, where only a feed that lives there may lead.",
            remedy: "If you trust it, open it or follow it by its own address.", reason: .outOfReach)
    }
}
