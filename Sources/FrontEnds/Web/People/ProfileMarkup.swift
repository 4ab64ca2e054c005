import Actions
import AggKit
import Hypertext
import Markup
import Model
import Preferences

/// The parts of a person's page.
struct ProfileMarkup {
    let model: ProfileModel
    let context: RequestContext

    @HTMLBuilder var html: HTML {
        introduction
        if !model.feeds.isEmpty {
            Sheet.section(model.isOwn ? "What you write" : "What they write") {
                HTML.ul(.class("entries")) { for feed in model.feeds { entry(for: feed) } }
            }
        }
        if !model.isOwn || model.isMuted || model.note != nil { marks }
    }

    private var introduction: HTML {
        let facts = [model.site].compactMap(\.self) + model.facts(by: context.formatter)
        return HTML.section(.class("profile")) {
            HTML.p(.class("hint facts")) { for fact in facts { HTML.span { Prose.name(fact) } } }
            model.failure.map { Notice($0).banner }
            if model.failure == nil, model.profile == nil { Prose.hint(model.absence) }
            if !model.about.blocks.isEmpty { about }
            if let page = model.profile?.url.flatMap({ Href(external: $0) }) {
                HTML.div(.class("actions")) {
                    Button("Open on \(model.site ?? "the site")", icon: .external).link(to: page)
                }
            }
        }
    }

    /// The text that they wrote. Its pictures are not loaded, since they belong to no feed.
    private var about: HTML {
        var addresses = TextWriter.Addresses()
        addresses.picture = { _ in nil }
        return HTML.div(.class("text")) { TextWriter.html(of: model.about, scope: "about", addresses: addresses) }
    }

    private func entry(for feed: ProfileModel.FeedOffer) -> HTML {
        let fields: KeyValuePairs<String, String?> = ["feed": feed.key.description]
        return Sheet.entry(Button(feed.title, icon: .feed).post(to: Form(Href("person", "open"), fields))) {
            if feed.isFollowed {
                HTML.span(.class("hint")) { "Followed" }
            } else {
                Button("Follow").post(to: Form(Href("person", "follow"), fields))
            }
        }
    }

    @HTMLBuilder private var marks: HTML {
        Sheet.section("Your note") {
            form("note").stacked {
                Field("It shows beside their name, only to you", name: "note").text(model.note)
                Button("Save the note").submit
            }
            if model.note != nil { Button("Remove the note").post(to: form("note")) }
        }
        Sheet.section(model.isMuted ? "Muted" : "Mute") {
            Prose.hint("While they are muted, their stories are hidden and their comments are folded.")
            Button("\(model.isMuted ? "Unmute" : "Mute") \(model.person.name)", keys: [.mute])
                .post(to: form("mute").adding("on", String(!model.isMuted)))
        }
    }

    private func form(_ action: String) -> Form { Form(Href("person", action), ["id": model.person.description]) }
}
