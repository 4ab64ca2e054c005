import Actions
import AggKit
import Host
import Hypertext
import Model
import Preferences

// The buttons that are made from the actions' declarations.

extension ItemAction {
    /// Each action's icon. An action without an icon is shown by its title.
    private static let icons: [ItemAction: Icon] = [
        .save: .star, .read: .dot, .vote: .up, .downvote: .down, .favorite: .heart, .flag: .alert,
        .watch: .eye,
    ]

    /// The actions on a site that get a button. Where a vote is called a favourite, the two are one.
    static func onSite(with capabilities: Set<Capability>, permissions: Permissions = [], votes: VoteWords)
        -> [ItemAction]
    {
        onSite.filter { action in
            action.isOffered(with: capabilities, permissions: permissions)
                && !(action == .favorite && votes == .favorite)
        }
    }

    /// - Parameters:
    ///   - label: In place of the action's title.
    ///   - count: A number to show after the title.
    func button(
        for story: StoredItem, style: Button.Style, label: String? = nil, votes: VoteWords = .upvote,
        count: String? = nil, beside place: Place? = nil
    ) -> HTML {
        var button = self.button(style: style, label: label, votes: votes)
        button.count = count
        return control(button, at: Href(item: story, rawValue), isOn: story[self], beside: place)
    }

    func button(
        for comment: StoredThread.Entry, style: Button.Style, votes: VoteWords = .upvote, beside place: Place? = nil
    ) -> HTML {
        let button = button(style: style, label: nil, votes: votes)
        return control(button, at: Href(item: comment.key, rawValue), isOn: comment[self], beside: place)
    }

    /// A toggle or, where the user must be asked first, a link to the question.
    private func control(_ button: Button, at address: Href, isOn: Bool, beside place: Place?) -> HTML {
        guard !isOn, declaration.asksFirst else { return button.toggle(Form(address), isOn: isOn) }
        var link = button
        link.labelWhenOn = nil
        return link.link(to: address.beside(place))
    }

    private func button(style: Button.Style, label: String?, votes: VoteWords) -> Button {
        let icon = Self.icons[self]
        let title = label ?? declaration(votes: votes).title
        var button = Button(title, icon: icon, style: icon == nil ? .plain : style, actions: [.item(self)])
        button.labelWhenOn =
            [ItemAction.vote: votes.titleWhenOn, .downvote: "Downvoted", .flag: "Flagged", .watch: "Watching"][self]
        return button
    }
}

extension Button {
    /// The entries of a menu that undo and redo.
    static var undoAndRedo: HTML {
        HTML {
            Button("Undo", keys: [.undo]).post(to: Form(Href("undo")))
            Button("Redo", keys: [.redo]).post(to: Form(Href("redo")))
        }
    }
}
