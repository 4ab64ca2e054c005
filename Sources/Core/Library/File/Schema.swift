/// The library's format, as the steps that lead to it. Append a step to change it; never edit a released one.
enum Schema {
    static let migrations = [Migration(format1), Migration(format2), Migration(format3), format4]
}
