/// A kind of element, called like a function: `HTML.p(.class("note")) { "Text" }`.
package struct Element: Sendable {
    private let name: StaticString

    fileprivate init(_ name: StaticString) { self.name = name }

    package func callAsFunction(_ attributes: Attribute..., @HTMLBuilder content: () -> HTML = HTML.init) -> HTML {
        HTML(element: name, attributes: attributes, content: content())
    }
}

/// A kind of element that can hold nothing.
package struct EmptyElement: Sendable {
    private let name: StaticString

    fileprivate init(_ name: StaticString) { self.name = name }

    package func callAsFunction(_ attributes: Attribute...) -> HTML {
        HTML(element: name, attributes: attributes, content: nil)
    }
}

extension HTML {
    // MARK: The page

    package static let html = Element("html")
    package static let head = Element("head")
    package static let title = Element("title")
    package static let body = Element("body")
    package static let main = Element("main")
    package static let nav = Element("nav")
    package static let header = Element("header")
    package static let footer = Element("footer")
    package static let section = Element("section")
    package static let article = Element("article")
    package static let div = Element("div")

    // MARK: Blocks

    package static let h1 = Element("h1")
    package static let h2 = Element("h2")
    package static let h3 = Element("h3")
    package static let h4 = Element("h4")
    package static let h5 = Element("h5")
    package static let h6 = Element("h6")
    package static let p = Element("p")
    package static let pre = Element("pre")
    package static let blockquote = Element("blockquote")
    package static let ul = Element("ul")
    package static let ol = Element("ol")
    package static let li = Element("li")
    package static let details = Element("details")
    package static let summary = Element("summary")
    package static let table = Element("table")
    package static let tbody = Element("tbody")
    package static let tr = Element("tr")
    package static let th = Element("th")
    package static let td = Element("td")

    // MARK: Phrases

    package static let a = Element("a")
    package static let span = Element("span")
    package static let em = Element("em")
    package static let strong = Element("strong")
    package static let code = Element("code")
    package static let del = Element("del")
    package static let ins = Element("ins")
    package static let mark = Element("mark")
    package static let sub = Element("sub")
    package static let sup = Element("sup")
    package static let ruby = Element("ruby")
    package static let rp = Element("rp")
    package static let rt = Element("rt")
    package static let kbd = Element("kbd")
    package static let time = Element("time")
    package static let bdi = Element("bdi")
    package static let audio = Element("audio")
    package static let video = Element("video")

    // MARK: Forms

    package static let form = Element("form")
    package static let label = Element("label")
    package static let button = Element("button")
    package static let select = Element("select")
    package static let option = Element("option")
    package static let textarea = Element("textarea")

    // MARK: MathML

    package static let math = Element("math")
    package static let mi = Element("mi")
    package static let mn = Element("mn")
    package static let mo = Element("mo")
    package static let mtext = Element("mtext")
    package static let mrow = Element("mrow")
    package static let mfrac = Element("mfrac")
    package static let msqrt = Element("msqrt")
    package static let mroot = Element("mroot")
    package static let msub = Element("msub")
    package static let msup = Element("msup")
    package static let msubsup = Element("msubsup")
    package static let munder = Element("munder")
    package static let mover = Element("mover")
    package static let munderover = Element("munderover")
    package static let mtable = Element("mtable")
    package static let mtr = Element("mtr")
    package static let mtd = Element("mtd")

    // MARK: Empty elements

    package static let meta = EmptyElement("meta")
    package static let link = EmptyElement("link")
    package static let img = EmptyElement("img")
    package static let br = EmptyElement("br")
    package static let hr = EmptyElement("hr")
    package static let input = EmptyElement("input")

    /// A script is always a file, since nothing inside this element would be escaped.
    package static func script(at address: Href) -> HTML {
        HTML(element: "script", attributes: [.type("module"), .source(address)], content: HTML())
    }
}
