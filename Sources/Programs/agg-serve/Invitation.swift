import Admission
import AggKit
import Desktop
import HTTPServer
import Platform
import Preferences
import Secrets
import Support

/// Tells the user where the server is, and how to get in.
struct Invitation {
    let socket: ListeningSocket
    let options: ServerJob.Options
    let doorkeeper: Doorkeeper

    private var isExposed: Bool { socket.address.isWildcard || NetworkZone(socket.address) != .loopback }

    /// Where a browser on this machine finds it.
    var address: String {
        // A certificate is for a name.
        if options.tls != nil, let name = options.names.first { return address(of: name) }
        guard socket.address.isWildcard else { return address(of: socket.address.description) }
        return address(of: socket.address.isVersion4 ? "127.0.0.1" : "[::1]")
    }

    /// Where another device finds it, if any can.
    private var outsideAddress: String? {
        let name = options.names.first { NetworkZone(host: $0) != .loopback }
        // A name for a server on loopback is that of a proxy, which is there to add TLS.
        guard isExposed else { return name.map { "https://" + $0 } }
        let candidates = socket.address.isWildcard ? IPAddress.ofThisMachine.filter(\.isVersion4) : [socket.address]
        let reachable = candidates.first { [.privateNetwork, .internet].contains(NetworkZone($0)) }
        return (name ?? reachable?.description).map(address(of:))
    }

    func requirePasswordIfExposed() throws {
        guard try !doorkeeper.file.hasPassword, isExposed else { return }
        throw AggError(
            .misuse, "Other devices can reach \(socket.address), so the server needs a password.",
            remedy: "Set one with `agg serve password`.")
    }

    /// On a terminal it goes on for as long as the server does, with a new link each time that one is used.
    func show() async throws {
        if isExposed, options.tls == nil {
            Log.say(
                "Without TLS, anyone on the network can read the password and all that you read. Use --tls-cert and "
                    + "--tls-key, a reverse proxy or a private network.")
        }
        let uses = doorkeeper.linkUsed.rings()
        let isOnTerminal = Descriptor.error.isTerminal
        if isOnTerminal {
            try showLink()
        } else if try !doorkeeper.file.hasPassword, !options.opensBrowser {
            Log.say("Nobody can sign in yet. Set a password with `agg serve password`.")
        }
        if options.opensBrowser { await openBrowser() }
        guard isOnTerminal else { return }
        for await _ in uses {
            Log.say("A browser has signed in.")
            try showLink()
        }
    }

    private func showLink() throws {
        let link = try doorkeeper.link
        Log.say("This link signs in once: \(address)\(link)")
        guard let outsideAddress else { return }
        Log.say("From another device: \(outsideAddress)\(link)")
        Log.write(QRCode(outsideAddress + link)?.terminalText ?? "")
    }

    private func openBrowser() async {
        do {
            try await Browser.open(address + doorkeeper.link)
        } catch {
            Log.report(AggError(error))
        }
    }

    private func address(of host: String) -> String {
        "\(options.tls == nil ? "http" : "https")://\(host):\(socket.port)"
    }
}
