define void @f() {
  %1 = add i16 1, 1
  %2 = add i16 %4294967295, %4294967294
  ret void
}
