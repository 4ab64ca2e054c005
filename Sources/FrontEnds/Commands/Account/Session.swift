import AggKit
import Desktop
import Host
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
        try call.arguments.allowOne(of: passwordInput, cookieInput)
        let source = try call.accountSource()
        let site = try await call.host.accounts.siteName(of: source)
        let credentials = try credentials(for: site, in: call)
        let user = try await call.host.accounts.logIn(to: source, with: credentials)
        call.console.say("Logged in to \(source) as \(user).")
        return .done
    }

    static let logout = Command(
        name: "logout", operands: "[SOURCE]", count: 0...1, summary: "End the session, on the site and here",
        examples: ["agg logout hn"]
    ) { call in
        let source = try call.accountSource()
        if let failure = try await call.host.accounts.logOut(of: source) {
            let cause = failure.reason == .offline ? "You are offline." : failure.problem
            throw AggError(
                .failed, "The session is gone from this machine, but the site could not be told: \(cause)",
                remedy: "Log out in a browser to end it there too.")
        }
        call.console.say("Logged out of \(source).")
        for other in try call.host.accounts.loggedInSources() { call.hintLogout(of: other) }
        return .done
    }

    static let whoami = Command(
        name: "whoami", summary: "Show who is logged in; exits 4 if nobody is", options: [.json],
        examples: ["agg whoami"]
    ) { call in
        let status = try await call.host.accounts.status()
        // An empty list must not pass for the answer when a site could not be asked.
        let isKnown = !status.active.isEmpty || status.failures.allSatisfy { $0.kind == .loginRequired }
        if call.wantsJSON, isKnown {
            try call.console.print(.array(status.active.map { ["source": JSON($0.source), "user": JSON($0.user)] }))
        } else {
            try call.console.table(status.active.map { [Line($0.source, .muted), Line($0.user, .strong)] })
        }
        guard !status.active.isEmpty else {
            let reason = Reason.needsLogin(source: try call.accountSource())
            throw status.failures.first ?? AggError(.loginRequired, "You are not logged in.", reason: reason)
        }
        for failure in status.failures { call.console.report(failure) }
        return status.failures.isEmpty ? .done : .partial
    }

    private static func credentials(for site: String, in call: Invocation) throws -> Credentials {
        if call.arguments.has(cookieInput) { return .cookie(value: try call.secret(prompt: "Cookie: ")) }
        var name = call.arguments[user]
        if name == nil, call.console.canAsk { name = try Terminal.ask("User on \(site): ")?.trimmed.nonBlank }
        guard let name, call.console.canAsk || call.arguments.has(passwordInput) else {
            throw call.command.misuse("Without a terminal, give --user and --password-stdin, or --cookie-stdin.")
        }
        return .password(user: name, password: try call.secret(prompt: "Password: "))
    }
}

extension Invocation {
    func hintLogout(of source: String) {
        console.hint("You are still logged in to \(source); `agg logout \(source)` ends that.")
    }

    /// The source that the operand names, or else the usual one.
    fileprivate func accountSource() throws -> String {
        try host.sources.registry.name(operands.first, orUsualFor: .accounts)
    }

    /// A line from the terminal, unseen, or else from stdin.
    fileprivate func secret(prompt: String) throws -> String {
        let line =
            console.canAsk
            ? try Terminal.ask(prompt, isSecret: true)
            : String(decoding: try Descriptor.input.readAll(limit: 1_000_000), as: UTF8.self).lines.first
        guard let line, !line.isEmpty else { throw command.misuse("Nothing was entered.") }
        return line
    }
}
