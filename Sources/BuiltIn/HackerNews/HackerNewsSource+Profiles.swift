import AggKit
import FoundationEssentials
import Parsing
import Support

extension HackerNewsSource: ProfileSource {
    /// Asks the API, which costs the site nothing. It lacks people who have never posted, so the site is asked then.
    package func profile(of name: String, in context: SourceContext) async throws -> Profile {
        guard !name.isEmpty, name.utf8.allSatisfy({ $0.isAlphanumeric || $0 == "_" || $0 == "-" }) else {
            throw AggError(
                .notFound, "Nobody on Hacker News is called `\(name.singleLine)`.",
                remedy: "Names there have only letters, digits, - and _.")
        }
        var profile: Profile
        do {
            profile = try await Firebase(http: context.http).profile(of: name)
        } catch is AggError where context.allowsFallback {
            profile = try await Site(context: context).page("user?id=" + name).profile()
        }
        profile.url = Site.origin + "user?id=" + profile.name.percentEncoded
        profile.feeds = [
            NamedFeed("comments/" + profile.name, title: "Comments"),
            NamedFeed("user/" + profile.name, title: "Stories"),
            NamedFeed("favorites/" + profile.name, title: "Favourites"),
        ]
        return profile
    }
}

extension SitePage {
    /// The profile on a user's page. Only the public rows are read, since the user's own page has their email address.
    fileprivate func profile() throws -> Profile {
        func cell(_ label: String) -> Element? { root.first("td") { $0.ownText.trimmed == label }?.nextSibling }
        guard let user = cell("user:"), let name = user.author else {
            throw AggError.unknownMarkup("the profile has no name")
        }
        let about = cell("about:").map { cell in
            cell.first("textarea").map { CommentText($0.text).html } ?? cell.innerHTML()
        }
        return Profile(
            name: name, karma: cell("karma:").flatMap { Int($0.text.trimmed) },
            created: user["timestamp"].flatMap { Int($0) }.map(Date.init(unixTime:)), about: .html(about))
    }
}
