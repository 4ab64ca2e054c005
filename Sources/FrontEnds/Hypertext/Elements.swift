/// A kind of element, called like a function: `HTML.p(.class("note")) { "Text" }`.
package struct ElementKind: Sendable {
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

    package static let html = ElementKind("html")
    package static let head = ElementKind("head")
    package static let title = ElementKind("title")
    package static let body = ElementKind("body")
    package static let template = ElementKind("template")
    package static let main = ElementKind("main")
    package static let nav = ElementKind("nav")
    package static let header = ElementKind("header")
    package static let footer = ElementKind("footer")
    package static let section = ElementKind("section")
    package static let article = ElementKind("article")
    package static let div = ElementKind("div")

    // MARK: Blocks

    package static let h1 = ElementKind("h1")
    package static let h2 = ElementKind("h2")
    package static let h3 = ElementKind("h3")
    package static let h4 = ElementKind("h4")
    package static let h5 = ElementKind("h5")
    package static let h6 = ElementKind("h6")
    package static let p = ElementKind("p")
    package static let pre = ElementKind("pre")
    package static let blockquote = ElementKind("blockquote")
    package static let ul = ElementKind("ul")
    package static let ol = ElementKind("ol")
    package static let li = ElementKind("li")
    package static let details = ElementKind("details")
    package static let summary = ElementKind("summary")
    package static let table = ElementKind("table")
    package static let tbody = ElementKind("tbody")
    package static let tr = ElementKind("tr")
    package static let th = ElementKind("th")
    package static let td = ElementKind("td")

    // MARK: Phrases

    package static let a = ElementKind("a")
    package static let span = ElementKind("span")
    package static let em = ElementKind("em")
    package static let strong = ElementKind("strong")
    package static let code = ElementKind("code")
    package static let del = ElementKind("del")
    package static let ins = ElementKind("ins")
    package static let mark = ElementKind("mark")
    package static let sub = ElementKind("sub")
    package static let sup = ElementKind("sup")
    package static let ruby = ElementKind("ruby")
    package static let rp = ElementKind("rp")
    package static let rt = ElementKind("rt")
    package static let kbd = ElementKind("kbd")
    package static let time = ElementKind("time")
    package static let bdi = ElementKind("bdi")
    package static let audio = ElementKind("audio")
    package static let video = ElementKind("video")

    // MARK: Forms

    package static let form = ElementKind("form")
    package static let label = ElementKind("label")
    package static let button = ElementKind("button")
    package static let select = ElementKind("select")
    package static let datalist = ElementKind("datalist")
    package static let option = ElementKind("option")
    package static let progress = ElementKind("progress")
    package static let textarea = ElementKind("textarea")

    // MARK: MathML

    package static let math = ElementKind("math")
    package static let mi = ElementKind("mi")
    package static let mn = ElementKind("mn")
    package static let mo = ElementKind("mo")
    package static let mtext = ElementKind("mtext")
    package static let mrow = ElementKind("mrow")
    package static let mfrac = ElementKind("mfrac")
    package static let msqrt = ElementKind("msqrt")
    package static let mroot = ElementKind("mroot")
    package static let msub = ElementKind("msub")
    package static let msup = ElementKind("msup")
    package static let msubsup = ElementKind("msubsup")
    package static let munder = ElementKind("munder")
    package static let mover = ElementKind("mover")
    package static let munderover = ElementKind("munderover")
    package static let mtable = ElementKind("mtable")
    package static let mtr = ElementKind("mtr")
    package static let mtd = ElementKind("mtd")

    // MARK: Empty elements

    package static let meta = EmptyElement("meta")
    package static let link = EmptyElement("link")
    package static let img = EmptyElement("img")
    package static let br = EmptyElement("br")
    package static let hr = EmptyElement("hr")
    package static let input = EmptyElement("input")

    /// Loads a script from a file. There are no inline scripts, since escaping does not work inside this element.
    package static func script(at address: Href) -> HTML {
        HTML(element: "script", attributes: [.type("module"), .source(address)], content: HTML())
    }
}
