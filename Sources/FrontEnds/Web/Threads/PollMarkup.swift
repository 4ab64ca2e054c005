import Actions
import AggKit
import Hypertext
import Model
import Support

/// A poll's options, each with a button that shows its score.
struct PollMarkup {
    let thread: StoredThread
    let takesVotes: Bool

    @HTMLBuilder var html: HTML {
        if let options = thread.poll {
            HTML.ul(.class("entries poll"), .aria("label", "Poll")) {
                for option in options {
                    Sheet.entry(HTML.span(.ownDirection) { option.text }) { vote(for: option) }
                }
            }
        }
    }

    @HTMLBuilder private func vote(for option: PollOption) -> HTML {
        if takesVotes {
            button(for: option).toggle(
                Form(Href(item: thread.key(of: option), ItemAction.vote.rawValue)), isOn: option.upvoted)
        } else {
            HTML.span(.class("hint")) { option.score?.counting("point") }
        }
    }

    /// It has the score with the user's vote and without, so that a tap shows at once.
    private func button(for option: PollOption) -> Button {
        func score(isUpvoted: Bool) -> String? {
            var option = option
            option.setUpvoted(isUpvoted)
            return option.score?.counting("point")
        }
        var button = Button(score(isUpvoted: false) ?? "Vote", icon: .up)
        button.labelWhenOn = score(isUpvoted: true) ?? "Voted"
        return button
    }
}
