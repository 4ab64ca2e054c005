import Actions
import Hypertext
import Model
import Preferences

// The buttons that are made from the actions' declarations.

extension ItemAction {
    /// Each action's icon. An action without an icon is shown by its title.
    private static let icons: [ItemAction: Icon] = [
        .save: .star, .read: .dot, .vote: .up, .favorite: .heart, .watch: .eye,
    ]

    private static let titlesWhenOn: [ItemAction: String] = [.vote: "Upvoted", .watch: "Watching"]

    /// - Parameter count: A number to show after the action's title.
    func button(for story: StoredItem, style: Button.Style, count: String? = nil) -> HTML {
        var button = self.button(style: style)
        button.count = count
        return button.toggle(Form(Href(item: story, rawValue)), isOn: story[self])
    }

    func button(for comment: StoredThread.Entry, style: Button.Style) -> HTML {
        button(style: style).toggle(Form(Href(item: comment.key, rawValue)), isOn: comment[self])
    }

    private func button(style: Button.Style) -> Button {
        let icon = Self.icons[self]
        var button = Button(declaration.title, icon: icon, style: icon == nil ? .plain : style, actions: [.item(self)])
        button.labelWhenOn = Self.titlesWhenOn[self]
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
