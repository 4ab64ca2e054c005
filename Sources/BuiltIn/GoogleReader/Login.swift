import AggKit

/// Finds the API under a server's plain address, and logs in to it.
struct Login {
    /// Where the API may be: at the root for Miniflux and `agg`, and at one of two paths for FreshRSS.
    private static let paths = ["", APISession.freshRSSPath, "/p" + APISession.freshRSSPath]
    /// Pages of FreshRSS and Miniflux that a pasted address may end in, such as `/i/`. They are cut off.
    private static let pages = ["i", "index.php", "api", "unread", "login"]

    let request: ServerLogin
    let http: any HTTPClient

    func account() async throws -> ServerAccount {
        var answers: [HTTPResponse] = []
        for base in try candidates() {
            let fields = [("Email", request.user), ("Passwd", request.password)]
            let answer = try await http.send(.form(fields, to: base + "/accounts/ClientLogin"))
            if let token = Self.token(in: answer) {
                var account = try await account(at: base, token: token)
                account.libraryID = answer.headers[libraryIDHeader]
                return account
            }
            if answer.status == 401, !answer.isFromLoginProxy { throw Self.refusal(at: base) }
            if answer.status == 429 { _ = try answer.requiringSuccess() }
            answers.append(answer)
        }
        throw failure(after: answers)
    }

    private func candidates() throws -> [String] {
        guard let address = WebAddress(request.address) else {
            throw AggError(.misuse, "That is not a web address.", remedy: "Give the one that you open the server at.")
        }
        var segments = address.path.split(separator: "/").map(String.init)
        let isAPI = segments.last == "greader.php"
        while let last = segments.last, Self.pages.contains(last) { segments.removeLast() }
        let root = (["\(address.scheme)://\(address.authority)"] + segments).joined(separator: "/")
        return isAPI ? [root] : Self.paths.map { root + $0 }
    }

    private func account(at base: String, token: String) async throws -> ServerAccount {
        var account = ServerAccount(address: base, user: request.user, secrets: [APISession.authorization: token])
        account.secrets[APISession.writeToken] = try await APISession(account: account, http: http).get("token").text
            .trimmed
        return account
    }

    private static func token(in answer: HTTPResponse) -> String? {
        guard answer.status == 200 else { return nil }
        return answer.text.split(whereSeparator: \.isNewline).compactMap { String($0).removingPrefix("Auth=") }.first
    }

    private static func refusal(at base: String) -> AggError {
        let remedy =
            base.hasSuffix(APISession.freshRSSPath)
            ? "FreshRSS has a separate API password, which is set under Profile."
            : "Miniflux has a separate name and password for this, under Settings, Integrations."
        return AggError(.loginRequired, "The server refused the name or the password.", remedy: remedy)
    }

    private func failure(after answers: [HTTPResponse]) -> AggError {
        let moved = answers.compactMap(\.redirectTarget).first { $0.hasSuffix("/accounts/ClientLogin") }
        if let address = moved.flatMap({ WebAddress($0) }) {
            // The redirect is not followed, because the password may go only to the address that the user gave.
            return AggError(
                .failed, "The server has moved to \(address.scheme)://\(address.authority).",
                remedy: "Connect to it there.")
        }
        if answers.contains(where: \.isFromLoginProxy) {
            return AggError(
                .failed, "Another login stands in front of the server, and turned the request away (HTTP 401).",
                remedy: "Let the API past that login: `/api/` for FreshRSS, and `/accounts/` and `/reader/` for others."
            )
        }
        let statuses = answers.map { String($0.status) }.joined(separator: ", ")
        return AggError(
            .notFound, "No Google Reader API answers there (HTTP \(statuses)).",
            remedy: "Check the address, and that the API is switched on in the server's settings.")
    }
}

extension HTTPResponse {
    /// Whether a proxy's own login refused the request. The API refuses in plain text or JSON, and sets no challenge.
    fileprivate var isFromLoginProxy: Bool {
        status == 401 && (headers["www-authenticate"] != nil || text.trimmed.hasPrefix("<"))
    }
}
