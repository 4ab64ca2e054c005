import AggKit
import Desktop
import OldHost
import Platform
import Rendering
import Support

extension Command {
    private static let user = Option("user", "NAME", "The name to log in with")
    private static let passwordInput = Option("password-stdin", help: "Read the password from stdin")
    private static let cookieInput = Option(
        "cookie-stdin", help: "Read a session cookie, copied from a browser, from stdin")

    static let login = Command(
        name: "login", operands: "[SOURCE]", count: 0...1, summary: "Log in to Hacker News or a plugin's site",
        details: "The password is sent once and never stored. If the site wants a captcha, use --cookie-stdin.",
        options: [user, passwordInput, cookieInput],
        examples: [
            "agg login hn", "pass show hn | agg login hn --user ann --password-stdin", "agg login hn --cookie-stdin",
        ]
    ) { call in
        let arguments = call.arguments
        try arguments.allowOne(of: passwordInput, cookieInput)
        let source = call.source(for: .accounts)
        let site = try await call.host.titleOfAccountSource(source).singleLine
        func secret(_ prompt: String) throws -> String {
            let line =
                call.console.canAsk
                ? try Terminal.ask(prompt, isSecret: true)
                : String(decoding: try Descriptor.input.readAll(limit: 1_000_000), as: UTF8.self).lines.first
            guard let line, !line.isEmpty else { throw call.command.misuse("Nothing was entered.") }
            return line
        }
        let credentials: Credentials
        if arguments.has(cookieInput) {
            credentials = .cookie(value: try secret("Cookie: "))
        } else {
            guard call.console.canAsk || arguments.has(passwordInput),
                let name = try arguments[user]
                    ?? (call.console.canAsk ? Terminal.ask("User on \(site): ") : nil)?.trimmed.nonBlank
            else {
                throw call.command.misuse("Without a terminal, give --user and --password-stdin, or --cookie-stdin.")
            }
            credentials = .password(user: name, password: try secret("Password: "))
        }
        call.console.say("Logged in to \(source) as \(try await call.host.logIn(to: source, with: credentials)).")
        return .done
    }

    static let logout = Command(
        name: "logout", operands: "[SOURCE]", count: 0...1, summary: "End the session, on the site and here",
        examples: ["agg logout hn"]
    ) { call in
        let source = call.source(for: .accounts)
        if let failure = try await call.host.logOut(of: source) {
            throw AggError(
                .failed, "The session is gone from this machine, but the site could not be told: \(failure.problem)",
                remedy: "Log out in a browser to end it there too.")
        }
        call.console.say("Logged out of \(source).")
        return .done
    }

    static let whoami = Command(
        name: "whoami", summary: "Show who is logged in; exits 4 if nobody is", options: [.json],
        examples: ["agg whoami"]
    ) { call in
        let (active, failures) = try await call.host.accounts()
        if call.wantsJSON, !active.isEmpty || failures.allSatisfy({ $0.kind == .loginRequired }) {
            try call.console.print(.array(active.map { ["source": JSON($0.source), "user": JSON($0.user)] }))
        } else {
            try call.console.table(active.map { [Line($0.source, .muted), Line($0.user, .strong)] })
        }
        guard active.isEmpty else {
            for failure in failures { call.console.report(failure) }
            return failures.isEmpty ? .done : .partial
        }
        throw failures.first
            ?? AggError(
                .loginRequired, "You are not logged in.", remedy: "Run `agg login \(call.source(for: .accounts))`.")
    }
}

extension Invocation {
    /// The source that the operand names, or else the usual one.
    func source(for capability: Capability) -> String { operands.first ?? host.defaultSource(for: capability) }
}
