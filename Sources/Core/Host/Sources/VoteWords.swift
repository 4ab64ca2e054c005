/// A source's own words for a vote.
package struct VoteWords: Sendable, Hashable {
    package static let upvote = VoteWords(title: "Upvote", titleWhenOn: "Upvoted", scoreUnit: "point")
    package static let like = VoteWords(title: "Like", titleWhenOn: "Liked", scoreUnit: "like")
    package static let favorite = VoteWords(title: "Favourite", titleWhenOn: "Favourited", scoreUnit: "favourite")

    /// The label of its button.
    package let title: String
    package let titleWhenOn: String
    /// What a score counts, in the singular.
    package let scoreUnit: String
}
