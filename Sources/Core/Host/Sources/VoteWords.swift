/// A source's own words for a vote.
package struct VoteWords: Sendable, Hashable {
    package static let upvote = VoteWords(
        title: "Upvote", titleWhenOn: "Upvoted", noun: "vote", gerund: "upvoting", scoreUnit: "point")
    package static let like = VoteWords(
        title: "Like", titleWhenOn: "Liked", noun: "like", gerund: "liking", scoreUnit: "like")
    package static let favorite = VoteWords(
        title: "Favourite", titleWhenOn: "Favourited", noun: "favourite", gerund: "favouriting", scoreUnit: "favourite")

    /// The label of its button.
    package let title: String
    package let titleWhenOn: String
    /// Completes "Took back the …".
    package let noun: String
    /// Completes "Undid …".
    let gerund: String
    /// What a score counts, in the singular.
    package let scoreUnit: String
}
