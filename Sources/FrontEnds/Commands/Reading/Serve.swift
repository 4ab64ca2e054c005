import AggKit
import Host
import Platform
import Preferences
import Subprocess
import Support

extension Command {
    static let serve = Command(
        name: "serve", operands: "[password]", count: 0...1, completion: .words(["password"]),
        summary: "Read in a browser, on this machine or a phone",
        details:
            "It prints its address and, on a terminal, a link that signs in once. To listen anywhere but on loopback it "
            + "needs a password. Setting one ends every earlier sign-in.",
        options: ServeOptions.all + [passwordInput],
        examples: [
            "agg serve --open", "agg serve password", "agg serve --listen 0.0.0.0:8377",
            "agg serve --host news.example.org",
        ]
    ) { call in
        switch call.operands.first {
        case nil: try await call.becomeServer()
        case "password": try await call.setServerPassword()
        case let word?: throw call.command.misuse("`agg serve` has no `\(word.redacted)`.")
        }
        return .done
    }
}

private enum ServeOptions {
    static let listen = Option("listen", "HOST:PORT", "Where to listen; 127.0.0.1:8377 unless told, and port 0 is any")
    static let host = Option("host", "NAME", "A name to answer to, as behind a proxy; may be repeated")
    static let certificate = Option("tls-cert", "FILE", "A certificate chain, as PEM", completion: .files)
    static let key = Option("tls-key", "FILE", "Its private key, as PEM", completion: .files)
    static let open = Option("open", help: "Open it in the browser, signed in")

    static let all = [listen, host, certificate, key, open]
}

extension Invocation {
    private static let shortestPassword = 8
    private static let longestPassword = 1000

    fileprivate func becomeServer() async throws {
        guard !arguments.has(Command.passwordInput) else {
            throw command.misuse("--password-stdin goes with `agg serve password`.")
        }
        let job = ServerJob.serve(try serverOptions())
        let server = try await serverProgram()
        try await host.finish()
        try Program([server.description, job.jsonText()]).replaceThisProcess()
    }

    fileprivate func setServerPassword() async throws {
        try refuse(ServeOptions.all, whichGoWith: "starting the server")
        guard console.canAsk || arguments.has(Command.passwordInput) else {
            throw command.misuse("Without a terminal, give --password-stdin.")
        }
        let password = try secret(prompt: "New password: ")
        guard (Self.shortestPassword...Self.longestPassword).contains(password.count) else {
            let lengths = "\(Self.shortestPassword) to \(Self.longestPassword)"
            throw AggError(.misuse, "A password needs \(lengths) characters, so nothing was changed.")
        }
        if console.canAsk, try secret(prompt: "Once more: ") != password {
            throw AggError(.failed, "The two differ, so nothing was changed.", remedy: "Try again.")
        }
        let program = Program([try await serverProgram().description, try ServerJob.setPassword.jsonText()])
        let outcome = try await program.run(input: Array(password.utf8))
        guard outcome.ending.isSuccess else { throw AggError(.failed, outcome.complaints) }
        console.say("The password is set, and every earlier sign-in has ended.")
    }

    private func serverOptions() throws -> ServerJob.Options {
        var options = ServerJob.Options(agg: Environment.executable.description)
        let expected = "a host and a port, such as 127.0.0.1:8377 or [::1]:8377"
        if let endpoint = try arguments.value(ServeOptions.listen, expected, Self.endpoint) {
            options.host = endpoint.host
            options.port = endpoint.port ?? options.port
        }
        options.names = try arguments.all(ServeOptions.host).map { name in
            guard let address = WebAddress(name) ?? Self.endpoint(name) else {
                throw AggError(.misuse, "--host needs a name such as news.example.org, not `\(name)`.")
            }
            return address.host
        }
        switch (arguments[ServeOptions.certificate], arguments[ServeOptions.key]) {
        case (let certificate?, let key?): options.tls = .init(certificate: certificate, key: key)
        case (nil, nil): break
        default: throw command.misuse("--tls-cert and --tls-key go together.")
        }
        options.opensBrowser = arguments.has(ServeOptions.open)
        options.isOffline = host.isOffline
        options.isVerbose = arguments.has(.verbose)
        return options
    }

    /// A bare number is refused, since a resolver would take it for an address.
    private static func endpoint(_ text: String) -> WebAddress? {
        guard Int(text) == nil, let address = WebAddress("http://" + text) else { return nil }
        let hasBareColons = address.host.contains(":") && !address.host.hasPrefix("[")
        return address.path.isEmpty && !hasBareColons ? address : nil
    }

    /// The server's program, once it is known to start.
    private func serverProgram() async throws -> Path {
        let candidates = Configuration.companionFolders(of: Environment.executable).map { $0 / ServerJob.programName }
        guard let program = candidates.first(where: \.isExecutable) else {
            throw AggError(.failed, "\(ServerJob.programName) is not installed.", remedy: "Install agg again.")
        }
        // With no argument it does nothing, unless the loader cannot find its libraries.
        let trial = try await Program([program.description]).run()
        guard trial.ending.isSuccess else {
            throw AggError(
                .failed, "The server cannot start: \(trial.complaints)", remedy: "Install \(ServerJob.packages).")
        }
        return program
    }
}
