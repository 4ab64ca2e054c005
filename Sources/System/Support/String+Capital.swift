extension String {
    package var withCapital: String { prefix(1).uppercased() + dropFirst() }
}
