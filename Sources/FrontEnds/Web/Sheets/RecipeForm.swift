import AggKit
import Hypertext
import Model
import Support
import Syndication

/// The fields of a recipe.
struct RecipeForm {
    private static let parts: [(part: PageRecipe.Part, label: String, example: String)] = [
        (.title, "Title", "h2"), (.link, "Link", "a.more"), (.date, "Date", "time"), (.author, "Author", ".byline"),
        (.text, "Text", ".teaser"), (.id, "Id", "@id"),
    ]

    let draft: RecipeDraft
    /// The draft's key in ``WebReader/recipeDrafts``.
    let token: String?

    /// The draft that the submitted form describes.
    static func draft(in context: RequestContext) async throws -> RecipeDraft {
        let earlier = context["draft"].flatMap { context.reader.recipeDrafts[$0] }?.recipe.url ?? ""
        let typed = FeedAddress(earlier).unmasking(try context.required("address"), isPrivate: nil)
        guard let site = WebAddress(pasted: typed), !typed.isAddressWithStrayCredentials else {
            throw AggError(.misuse, "`\(typed.redacted)` is not a web address.", remedy: "Check how it is spelled.")
        }
        let url = RecipeDraft.url(site.description, withPasswordOf: earlier)
        var selectors: [PageRecipe.Part: String] = [:]
        for part in PageRecipe.Part.allCases { selectors[part] = context[field(for: part)]?.trimmed.nonBlank }
        selectors[.select] = selectors[.select] ?? PageRecipe.automatic
        var recipe = PageRecipe(url: url, selectors: selectors)
        // On a switch to `auto`, only the selectors just typed are kept. The rest went with the old items.
        if recipe.isAutomatic, let shown = try context["shown"].map(PageRecipe.init(feed:)), !shown.isAutomatic {
            recipe.selectors = selectors.filter { shown.selectors[$0.key] != $0.value }
        }
        return RecipeDraft(
            recipe: recipe, tags: context["tags"] ?? "",
            feed: context["id"] == nil ? nil : try await context.subscription().label)
    }

    private static func field(for part: PageRecipe.Part) -> String { "part-" + part.rawValue }

    var html: HTML {
        let selectors = draft.recipe.selectors
        let shown = selectors[.select] == nil ? nil : ShellWords.join(["-"] + draft.recipe.flags)
        return Form(Href("feeds", "recipe"), ["draft": token, "shown": shown, "id": draft.feed?.key.alias])
            .stacked {
                Field("Address of the page or the JSON API", name: "address")
                    .text(FeedAddress(draft.recipe.url).masked, example: "example.org/news", isRequired: true)
                Field("Items", name: Self.field(for: .select)).code(selectors[.select], example: PageRecipe.automatic)
                HTML.div(.class("parts")) {
                    for (part, label, example) in Self.parts {
                        Field(label, name: Self.field(for: part)).code(selectors[part], example: "e.g. " + example)
                    }
                }
                Prose.hint(
                    "Each is CSS or XPath for a page, and a dotted path such as `data.posts` for JSON. The parts start "
                        + "from an item, and may stay empty. With `auto` for the items, all but those that you have just typed are found."
                )
                if draft.feed == nil {
                    Field("Folders, with commas between them", name: "tags").text(
                        draft.tags, example: "blogs, news/local")
                }
                HTML.div(.class("actions")) {
                    // Preview comes first, since Enter presses a form's first button.
                    Button("Preview", icon: .eye).submit
                    HTML.button(.class("button primary"), .formAction(Href("feeds", "recipe", "keep"))) {
                        draft.feed == nil ? "Subscribe" : "Save"
                    }
                }
            }
    }
}
