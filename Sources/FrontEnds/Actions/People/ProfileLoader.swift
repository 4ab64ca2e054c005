import AggKit
import Host
import Model
import Support

/// Works out what a person's page shows, for all three front ends.
package struct ProfileLoader: Sendable {
    private let host: Aggregator

    package init(host: Aggregator) { self.host = host }

    /// The page as far as the library alone can give it. No site is asked.
    package func stored(_ person: Person) async throws -> ProfileModel {
        var model = ProfileModel(person: person)
        model.site = try await host.profiles.site(of: person)
        model.isOwn = try host.profiles.isOwn(person)
        model.apply(try await host.people.marks())
        return model
    }

    /// The whole page. If the site cannot give the profile, the model says why.
    ///
    /// - Parameter takesSitesSpelling: Whether the name was typed, and so gives way to the one that their comments have.
    package func load(_ person: Person, takesSitesSpelling: Bool = false) async throws -> ProfileModel {
        let profile: Profile?
        do {
            profile = try await host.profiles.profile(of: person)
        } catch var error as AggError {
            if error.reason == .offline { error.problem = "Profiles are not stored, so they cannot be shown offline." }
            var model = try await stored(person)
            model.failure = error
            return model
        }
        let respelt = takesSitesSpelling ? profile.flatMap { Person(source: person.source, name: $0.name) } : nil
        // The library is read last, since the user may have muted the person while the site was answering.
        var model = try await stored(respelt ?? person)
        model.profile = profile
        model.feeds = try await offers(of: profile?.feeds ?? [], on: person.source)
        return model
    }

    private func offers(of feeds: [NamedFeed], on source: String) async throws -> [ProfileModel.FeedOffer] {
        let followed = Set(try await host.subscriptions.all().map(\.key))
        return feeds.map { feed in
            let key = FeedKey(source + ":" + feed.feed)
            return ProfileModel.FeedOffer(key: key, title: feed.title.singleLine, isFollowed: followed.contains(key))
        }
    }
}
