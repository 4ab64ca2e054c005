import ImportFormats
import Testing

/// What a file that the user chose holds.
func contents(of text: String, named name: String = "file") throws -> ImportContents {
    try #require(try ImportFile(Array(text.utf8), name: name).contents())
}

/// What a file among others in an archive holds.
func contents(ofMember text: String) throws -> ImportContents? {
    try ImportFile(Array(text.utf8), name: "member", isChosen: false).contents()
}
