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
        .save: .star, .read: .dot, .vote: .up, .favorite: .heart, .watch: .eye,
    ]

    /// The actions on a site that get a button. Where a vote is called a favourite, the two are one.
    static func onSite(with capabilities: Set<Capability>, votes: VoteWords) -> [ItemAction] {
        onSite.filter { $0.isOffered(with: capabilities) && !($0 == .favorite && votes == .favorite) }
    }

    /// - Parameters:
    ///   - label: In place of the action's title.
    ///   - count: A number to show after the title.
    func button(
        for story: StoredItem, style: Button.Style, label: String? = nil, votes: VoteWords = .upvote,
        count: String? = nil
    ) -> HTML {
        var button = self.button(style: style, label: label, votes: votes)
        button.count = count
        return button.toggle(Form(Href(item: story, rawValue)), isOn: story[self])
    }

    func button(for comment: StoredThread.Entry, style: Button.Style, votes: VoteWords = .upvote) -> HTML {
        button(style: style, label: nil, votes: votes).toggle(
            Form(Href(item: comment.key, rawValue)), isOn: comment[self])
    }

    private func button(style: Button.Style, label: String?, votes: VoteWords) -> Button {
        let icon = Self.icons[self]
        let title = label ?? declaration(votes: votes).title
        var button = Button(title, icon: icon, style: icon == nil ? .plain : style, actions: [.item(self)])
        button.labelWhenOn = [ItemAction.vote: votes.titleWhenOn, .watch: "Watching"][self]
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
