ignore {
  fields = ["image", "env.RELEASE"]
}
