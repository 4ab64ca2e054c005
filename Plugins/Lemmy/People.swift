import PluginKit

extension LemmySource: ProfileSource {
    /// Asks the person's own instance, which alone has all that they wrote.
    func profile(of name: String, in context: SourceContext) async throws -> Profile {
        let usual = try await usualInstance(in: context)
        let (user, host) = try handle(in: name, on: usual)
        do {
            return try await profile(of: user, at: .inOwnVersion(host, in: context))
        } catch let error as AggError {
            // Their server may be closed or not run Lemmy, and yet be known to the instance that the user reads.
            guard let usual, usual != host,
                let copy = try? await profile(of: "\(user)@\(host)", at: .inOwnVersion(usual, in: context))
            else { throw error }
            return copy
        }
    }

    private func profile(of name: String, at api: LemmyAPI) async throws -> Profile {
        let person = try await api.person(named: name)
        let handle = person.handle(on: api.host)
        let nameThere = name.contains("@") ? handle : person.name
        let posts = PersonFeed(host: api.host, name: nameThere, isOfComments: false)
        let comments = PersonFeed(host: api.host, name: nameThere, isOfComments: true)
        let page = person.page ?? "https://" + posts.id
        return Profile(
            name: handle, displayName: person.displayName?.nonBlank, created: person.joined,
            about: .markdown(person.bio, base: page), url: page,
            feeds: [NamedFeed(posts.id, title: "Posts"), NamedFeed(comments.id, title: "Comments")])
    }

    /// Reads an author's name, `@name@instance`, a name on the `usual` instance or the address of a profile.
    private func handle(in text: String, on usual: String?) throws -> (user: String, host: String) {
        let page = text.contains("/") ? WebAddress(pasted: text) : nil
        let isProfile = page?.segments.count == 2 && page?.segments.first == "u"
        let name = (isProfile ? page?.segments.last : text.removingPrefix("@")) ?? text
        let parts = name.cut(at: "@")
        let user = parts?.before ?? name
        let host = (parts?.after ?? page?.authority ?? usual ?? "").lowercased()

        let isName = !user.isEmpty && !user.contains { $0.isWhitespace || $0 == "/" }
        guard isName, WebAddress("https://" + host)?.authority == host else {
            throw AggError(
                .misuse, "`\(text)` is not a whole Lemmy name.", remedy: "Give it as in ann@programming.dev.")
        }
        return (user, host)
    }
}

extension LemmyAPI {
    private struct Details: Decodable {
        struct View: Decodable { let person: LemmyPerson }

        let personView: View
    }

    func person(named name: String) async throws -> LemmyPerson {
        // Version 3 sends a page of their posts and comments along.
        let parameters = [("username", name), ("limit", version == .v3 ? "1" : nil)]
        do {
            return try await get(version == .v3 ? "user" : "person", parameters, as: Details.self).personView.person
        } catch let error as AggError where error.kind == .notFound {
            throw AggError(.notFound, "\(host) knows nobody called \(name).", remedy: "Check the spelling.")
        }
    }
}
