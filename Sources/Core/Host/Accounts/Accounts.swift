import AggKit
import Library
import Platform
import Support

/// Logs in to sources, and out again.
package struct Accounts: Sendable {
    package struct Account: Sendable, Hashable {
        package let source: String
        package let user: String
    }

    package struct Status: Sendable {
        package var active: [Account] = []
        /// Why some sources could not say.
        package var failures: [AggError] = []
    }

    let library: Library
    let sources: Sources

    /// The name that people know a source's site by. Throws if it has no login.
    package func siteName(of name: String) async throws -> String {
        try await source(name).descriptor.title.singleLine
    }

    /// Logs in to a source and returns the user's name there.
    package func logIn(to name: String, with credentials: Credentials) async throws -> String {
        let source = try await source(name)
        let client = try sources.client(for: source, isLoggingIn: true)
        let previous = try sources.logins.all()[name]
        // Until now any feed could set the cookies of a host that held no session.
        try await sources.removeCookies(ofSessionOn: client.ownHosts.subtracting(sources.sessionHosts()))

        let user = try await source.logIn(credentials, in: sources.context(for: source, client: client)).singleLine
        // Recording the hosts is what keeps the session's cookies from feeds, so it comes first. A new user's name
        // comes last, so that a login which is interrupted in between is cleared up by the next.
        let isSameUser = previous?.user == user
        try sources.logins.set(Logins.Login(user: isSameUser ? user : "", hosts: client.ownHosts), for: name)
        try await library.write { transaction in
            // Lists that were visited with no login are public. An inbox can only be one that a logout left.
            if !isSameUser { try transaction.retention.forgetAccount(on: name, includingLists: previous != nil) }
            try transaction.feeds.expire(ofSource: name)
        }
        try sources.logins.set(Logins.Login(user: user, hosts: client.ownHosts), for: name)
        return user
    }

    /// Ends the session on the site if it can. In any case the cookies, the source's store, the inbox and the votes go.
    ///
    /// - Returns: Why the site could not be told, if it could not.
    package func logOut(of name: String) async throws -> AggError? {
        let login = try sources.logins.all()[name]
        var hosts = login?.hosts ?? []
        var failure: AggError?
        do {
            let source = try await source(name)
            let client = try sources.client(for: source)
            hosts.formUnion(client.ownHosts)
            try await source.logOut(in: sources.context(for: source, client: client))
        } catch {
            let problem = AggError(error)
            // A session can outlive its plugin. Without one, a source that is unknown or has no login is a slip.
            let isSlip = login == nil && (problem.reason == .unknownSource || problem.reason == .lacksCapability)
            if isSlip { throw problem }
            failure = problem
        }
        try await sources.removeCookies(ofSessionOn: hosts)
        try sources.store(of: name).file.remove()
        try sources.logins.set(nil, for: name)
        try await library.write { transaction in
            try transaction.retention.forgetAccount(on: name, includingLists: true)
            try transaction.feeds.expire(ofSource: name)
        }
        return failure
    }

    /// The sources that this machine has a login to.
    package func loggedInSources() throws -> [String] { try sources.logins.all().keys.sorted() }

    /// Who is logged in where, as each site confirms; offline, as it was at login.
    package func status() async throws -> Status {
        let logins = try sources.logins.all()
        guard !sources.isOffline else {
            let accounts = logins.map { Account(source: $0.key, user: $0.value.user) }
            return Status(active: accounts.sorted { $0.source < $1.source })
        }
        var names = Set(logins.keys)
        if let usual = sources.registry.usualSource(for: .accounts) { names.insert(usual) }
        var status = Status()
        for name in names.sorted() {
            do {
                let user = try await sources.using(name, for: .accounts) { (source: any AccountSource, context) in
                    try await source.currentUser(in: context)
                }
                if let user { status.active.append(Account(source: name, user: user)) }
            } catch let error as AggError {
                status.failures.append(error)
            }
        }
        return status
    }

    private func source(_ name: String) async throws -> any AccountSource {
        try await sources.registry.source(name, offering: .accounts, as: (any AccountSource).self)
    }
}
