// Where each routine keeps the last ten words of `Arguments` on its stack. The second five lie lowest.
.set .Lproject_place_shift, 0
.set .Lproject_depth_shift, 4
.set .Lproject_center_x, 8
.set .Lproject_center_y, 12
.set .Lproject_step, 16
.set .Lproject_rows, 20
.set .Lproject_last_position, 24
.set .Lproject_chords, 28
.set .Lproject_zeros, 32
.set .Lproject_all, 36
.set .Lproject_stack, 40
