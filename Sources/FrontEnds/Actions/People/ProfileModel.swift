import AggKit
import Markup
import Model
import Rendering
import Support

/// A person's page: what their site says of them, and what the user has decided about them.
package struct ProfileModel: Sendable {
    /// One of the feeds of what the person writes.
    package struct FeedOffer: Sendable, Hashable {
        package let key: FeedKey
        package let title: String
        package var isFollowed: Bool

        package init(key: FeedKey, title: String, isFollowed: Bool) {
            self.key = key
            self.title = title
            self.isFollowed = isFollowed
        }
    }

    package let person: Person
    /// The title of the site or the feed that they write on.
    package var site: String?
    /// Whether the user is logged in as this person.
    package var isOwn = false
    package var isMuted = false
    package var note: String?
    /// `nil` if the source has no profiles, has yet to answer or has failed.
    package var profile: Profile?
    package var feeds: [FeedOffer] = []
    /// Why the profile could not be had. The mute and the note work all the same.
    package var failure: AggError?

    package init(person: Person) { self.person = person }

    package var title: String { site.map { "\(person.name) on \($0)" } ?? person.name }

    /// What they say about themselves.
    package var about: RichText { RichText(profile?.about, base: profile?.url) }

    /// What to say in place of a profile that the source does not give.
    package var absence: String { "\(site ?? "This feed") gives no profiles." }

    /// Short facts, such as `1200 karma` and `joined 3 years ago`.
    package func facts(by formatter: StoryFormatter) -> [String] {
        let facts = [
            isOwn ? "you" : nil, profile?.displayName?.singleLine.nonBlank, profile?.karma.map { "\($0) karma" },
            profile?.followers?.counting("follower"), profile?.created.map { "joined " + formatter.ageInWords($0) },
        ]
        return facts.compactMap(\.self)
    }

    package mutating func apply(_ marks: PersonMarks) {
        isMuted = marks.muted.contains(person)
        note = marks.notes[person]
    }
}
